// The operator's page: how the wall is doing, and the commands that run it, on a phone.

import { render } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { Dashboard } from "../operator/dashboard";
import { SignIn, startSigningIn, view } from "../operator/sign-in";
import { connectionStatus } from "../owner/store";

function Page() {
  const look = { view: view.value, connection: connectionStatus.value.is };
  useLayoutEffect(() => void Object.assign(document.body.dataset, look));
  return view.value === "signed-in" ? <Dashboard /> : <SignIn />;
}

render(<Page />, document.body);
startSigningIn();
