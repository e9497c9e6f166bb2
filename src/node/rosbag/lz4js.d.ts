declare module "lz4js" {
  export function compress(bytes: Uint8Array): Uint8Array;
  export function decompress(frame: Uint8Array, size: number): Uint8Array;
}
