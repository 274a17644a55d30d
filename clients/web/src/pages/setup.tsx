// The set-up page: from LEDs in a box to a lit wall, a step at a time, on a phone.

import { render } from "preact";
import { ConnectionNotice } from "../owner/notice";
import { connect, hasState } from "../owner/store";
import { ownerToken, signInForSetup } from "../owner/token";
import { Steps } from "../setup/steps";

function SetupPage() {
  return (
    <>
      <ConnectionNotice />
      {hasState.value && <Steps />}
    </>
  );
}

render(<SetupPage />, document.body);
if (ownerToken()) connect(signInForSetup);
else signInForSetup();
