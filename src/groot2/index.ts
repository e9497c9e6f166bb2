export { Groot2Client, type Groot2ClientOptions } from "./client.ts";
export type { Groot2Permission } from "./hooks.ts";
export { type Groot2Publisher, type Groot2PublisherOptions, publishGroot2 } from "./publisher.ts";
