import type { ConnectionOptions } from "@temporalio/client";
import { type Command, Option } from "commander";
import { readText } from "../../node/files/read-text.ts";
import { UsageError } from "../exit.ts";

export interface TemporalOptions {
  readonly address: string;
  readonly namespace: string;
  readonly apiKey?: string;
  readonly tls?: string | true;
  readonly tlsCaPath?: string;
  readonly tlsCertPath?: string;
  readonly tlsKeyPath?: string;
  readonly tlsServerName?: string;
}

/** The flags and the variables are those of Temporal's own CLI. */
const OPTIONS = [
  ["--address <host:port>", "ADDRESS", "Temporal's server", "localhost:7233"],
  ["-n, --namespace <name>", "NAMESPACE", "the workflow's namespace", "default"],
  ["--api-key <key>", "API_KEY", "the server's API key; other users can read a command line, so prefer the variable"],
  ["--tls [true|false]", "TLS", "use TLS; a key or another TLS option implies it"],
  ["--tls-ca-path <file>", "TLS_SERVER_CA_CERT_PATH", "the certificate of the server's authority"],
  ["--tls-cert-path <file>", "TLS_CLIENT_CERT_PATH", "your certificate"],
  ["--tls-key-path <file>", "TLS_CLIENT_KEY_PATH", "its private key"],
  ["--tls-server-name <name>", "TLS_SERVER_NAME", "the name in the server's certificate"],
] as const;

export function addTemporalOptions(command: Command): Command {
  for (const [flags, variable, description, usual] of OPTIONS) {
    const option = new Option(flags, description).env(`TEMPORAL_${variable}`).default(usual);
    command.addOption(option.helpGroup("With --temporal:"));
  }
  return command;
}

function tlsOf({ tls, tlsCaPath, tlsCertPath, tlsKeyPath, tlsServerName }: TemporalOptions): ConnectionOptions["tls"] {
  if (/^(false|0)$/i.test(String(tls))) return false;
  if (tls && !/^(true|1)$/i.test(String(tls))) throw new UsageError(`--tls is true or false, not "${tls}".`);
  if (!tlsCertPath !== !tlsKeyPath) throw new UsageError("Give both --tls-cert-path and --tls-key-path, or neither.");
  if (!(tls || tlsCaPath || tlsCertPath || tlsServerName)) return undefined;
  const read = (path: string) => Buffer.from(readText(path));
  return {
    serverNameOverride: tlsServerName || undefined,
    serverRootCACertificate: tlsCaPath ? read(tlsCaPath) : undefined,
    clientCertPair: tlsCertPath && tlsKeyPath ? { crt: read(tlsCertPath), key: read(tlsKeyPath) } : undefined,
  };
}

/** What the SDK needs to connect. A variable that is empty counts as unset. */
export function connectionOf(options: TemporalOptions): ConnectionOptions {
  return { address: options.address || undefined, apiKey: options.apiKey || undefined, tls: tlsOf(options) };
}
