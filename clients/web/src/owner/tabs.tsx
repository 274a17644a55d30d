// A bar of tabs or steps. The address holds the current one, so Back and a reload keep the place.

import { signal } from "@preact/signals";
import { type Art, Dots } from "./dots";

export interface Tab {
  title: string;
  icon: Art;
}

const hash = signal(location.hash);
for (const type of ["hashchange", "popstate"]) {
  window.addEventListener(type, () => {
    hash.value = location.hash;
  });
}

/** The tab in the address, or else the first. */
export function currentTab<Name extends string>(tabs: Record<Name, Tab>): Name {
  const names = Object.keys(tabs) as [Name, ...Name[]];
  return names.find((name) => `#${name}` === hash.value) ?? names[0];
}

/** The links, for a `<nav class="tabs">`. */
export function TabLinks({ tabs }: { tabs: Record<string, Tab> }) {
  const current = currentTab(tabs);
  return Object.entries(tabs).map(([name, tab]) => (
    <TabLink key={name} href={`#${name}`} tab={tab} isCurrent={name === current} />
  ));
}

export function TabLink(props: { href: string; tab: Tab; isCurrent?: boolean }) {
  return (
    <a href={props.href} aria-current={props.isCurrent}>
      <Dots art={props.tab.icon} />
      <span>{props.tab.title}</span>
    </a>
  );
}
