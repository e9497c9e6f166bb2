import { Button } from "../../chrome/button.tsx";
import { type Command, isPossible, perform } from "../actions/commands.tsx";
import { keyLabel } from "../actions/keys.ts";
import type { Editing } from "../model/editor.ts";

export function CommandButton({
  editor,
  command,
  ...rest
}: Editing & { command: Command; bare?: boolean; pressed?: boolean }) {
  const { label, sign, keys } = command;
  return (
    <Button
      {...rest}
      label={label}
      sign={sign}
      hint={keyLabel(keys)}
      disabled={!isPossible(editor, command)}
      onClick={() => perform(editor, command)}
    />
  );
}
