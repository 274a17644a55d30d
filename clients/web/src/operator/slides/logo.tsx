// The event's logo.

import { Button, Scope } from "../../owner/form";
import { send, state } from "../../owner/store";
import { PictureButton } from "./fields";

export function Logo() {
  const { logo } = state().slide_list;
  return (
    <Scope class="card">
      <h2>
        Logo<small>For the spectator view</small>
      </h2>
      {logo && <img class="event-logo" alt="The logo" src={`logo.png?${logo}`} />}
      <div class="actions">
        <PictureButton send={(file) => send("PUT", "logo", file)}>Choose a logo</PictureButton>
        {logo && (
          <Button
            question="Take the logo off the spectator view?"
            onTap={() => send("DELETE", "logo")}
          >
            Remove logo
          </Button>
        )}
      </div>
    </Scope>
  );
}
