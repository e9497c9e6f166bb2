export { migrateXml } from "../xml/migrate.ts";
export { type CheckOptions, type CheckResult, checkXml } from "./check.ts";
export { toTypeScript } from "./typescript.ts";
export { toXsd } from "./xsd.ts";
