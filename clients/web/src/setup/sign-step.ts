// The Wi-Fi that the sign names, and a small likeness of the sign.

import { attempt } from "../ui/attempt";
import { byId, write } from "../ui/dom";
import { follow, onSubmit } from "../ui/widgets";
import type { WallSetup } from "./wall-setup";

interface WifiSettings {
  wifi: { name: string; password: string } | null;
}

/** Owns the Wi-Fi's form. */
export class SignStep {
  private readonly form = byId("wifi") as HTMLFormElement;
  private readonly name = byId("wifi-name") as HTMLInputElement;
  private readonly password = byId("wifi-password") as HTMLInputElement;

  constructor(private readonly setup: WallSetup) {
    onSubmit(this.form, () => this.save());
    // An owner who types a name and goes on means it to be used.
    this.form.addEventListener("change", () => this.form.requestSubmit());
    setup.watch(() => {
      const { wifi, wifi_qr } = setup.owner;
      write(byId("sign-wifi-name"), wifi ?? "");
      byId("sign-wifi").hidden = !wifi_qr;
      if (wifi_qr && byId("wifi-qr").getAttribute("src") !== wifi_qr)
        byId("wifi-qr").setAttribute("src", wifi_qr);
    });
    setup.watch(() => {
      for (const field of [this.name, this.password]) {
        const reason = setup.state.locked[field.name] ?? "";
        field.disabled = reason !== "";
        write(byId(`${field.id}-lock`), reason);
      }
      byId("save-wifi").hidden = this.name.disabled && this.password.disabled;
    });
  }

  enter(): void {
    attempt(this.form, async () => {
      const { wifi } = await this.setup.api.call<WifiSettings>("GET", "settings");
      follow(this.name, wifi?.name ?? "");
      follow(this.password, wifi?.password ?? "");
    });
  }

  /** What is typed while a save is on its way is sent after it. */
  private async save(): Promise<void> {
    for (let sent = ""; sent !== JSON.stringify(this.typed()); ) {
      sent = JSON.stringify(this.typed());
      await this.setup.api.call("PATCH", "settings", { wifi: this.typed() });
    }
  }

  private typed(): object | null {
    if (!this.name.value && !this.password.value) return null;
    const fields = Object.entries({ name: this.name, password: this.password });
    const free = fields.filter(([, field]) => !field.disabled);
    return Object.fromEntries(free.map(([key, field]) => [key, field.value]));
  }
}
