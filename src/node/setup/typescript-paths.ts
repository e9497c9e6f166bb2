import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";

export const isTypeScript = (path: string): boolean => /\.m?ts$/.test(path);

/** In TypeScript, `./robot.js` and `./robot` both name `./robot.ts`. Gives that, if there is such a file. */
export function typeScriptMeantBy(specifier: string, importer: string): string | undefined {
  if (!specifier.startsWith(".")) return undefined;
  const meant = [specifier.replace(/\.(m?)js$/, ".$1ts"), `${specifier}.ts`, `${specifier}/index.ts`];
  return meant.find((each) => isTypeScript(each) && existsSync(resolve(dirname(importer), each)));
}
