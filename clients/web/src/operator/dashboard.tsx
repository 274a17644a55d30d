// The page once signed in: the health bar, and the tabs. A tab is a list of panels.

import type { FunctionComponent } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { state } from "../owner/store";
import { currentTab, type Tab, TabLink, TabLinks } from "../owner/tabs";
import { IsInView } from "./answer";
import { HealthBar } from "./health/health-bar";
import { NowTab } from "./now/now-tab";
import { PeopleTab } from "./people/people-tab";
import { ProgrammeTab } from "./programme/programme-tab";
import { RecordTab } from "./record/record-tab";

const TABS: Record<string, Tab & { Panels: FunctionComponent }> = {
  now: { title: "Now", icon: "_#___ _##__ _###_ _##__ _#___", Panels: NowTab },
  programme: { title: "Programme", icon: "#_### _____ #_### _____ #_###", Panels: ProgrammeTab },
  people: { title: "People", icon: "__#__ _____ ##### __#__ _#_#_", Panels: PeopleTab },
  record: { title: "Record", icon: "____# __#_# __#_# #_#_# #_#_#", Panels: RecordTab },
};
const SETUP: Tab = { title: "Set-up", icon: "_#_#_ ##### _#_#_ ##### _#_#_" };

/** A tab that is left is only hidden, so that what was being typed in it is kept. */
export function Dashboard() {
  const current = currentTab(TABS);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => main.current?.scrollTo(0, 0), [current]);
  return (
    <div id="dashboard">
      <HealthBar />
      <main id="main" ref={main}>
        {state().setup.new && (
          <a id="new-wall" class="loud" href="setup">
            This wall has no LEDs yet. Set them up
          </a>
        )}
        {Object.entries(TABS).map(([name, { Panels }]) => (
          <section key={name} id={`${name}-tab`} class="stack" hidden={name !== current}>
            <IsInView.Provider value={name === current}>
              <Panels />
            </IsInView.Provider>
          </section>
        ))}
      </main>
      <nav id="tabs" class="tabs" aria-label="Tabs">
        <TabLinks tabs={TABS} />
        <TabLink href="setup" tab={SETUP} />
      </nav>
    </div>
  );
}
