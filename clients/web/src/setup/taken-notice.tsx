// Tells the owner that the LEDs no longer show this page's test pattern.

import { Button } from "../owner/form";
import type { Pattern } from "./nodes";

export function TakenNotice({ pattern }: { pattern: Pattern }) {
  if (!pattern.isTaken) return null;
  return (
    <>
      <p class="note" role="alert">
        Another page has taken these LEDs, so they no longer show this test.
      </p>
      <Button class="loud" onTap={pattern.showAgain}>
        Light them again
      </Button>
    </>
  );
}
