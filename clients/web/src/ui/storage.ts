// What this browser keeps between visits.
//
// A browser set to block cookies throws on any use of storage. Items then last until a reload.

type Item = "token" | "name" | "owner" | "dials" | "marked";

const known = new Map<Item, string>();

/** Walls under different paths of one host share its storage, so the path is part of each key. */
function keyOf(item: Item): string {
  return `wallcade${location.pathname.replace(/\/+[^/]*$/, "")}.${item}`;
}

// An earlier release stored the operator's key under this name, where any page could read it.
try {
  localStorage.removeItem("wallcade.key");
} catch {}

/** Empty if nothing is kept. It is what this tab last knew, unless it is read `afresh`. */
export function recall(item: Item, { afresh = false } = {}): string {
  try {
    if (afresh || !known.has(item)) known.set(item, localStorage.getItem(keyOf(item)) ?? "");
  } catch {}
  return known.get(item) ?? "";
}

/** Calls `listener` when another tab has dropped the item, even while this one was frozen. */
export function onDropped(item: Item, listener: () => void): void {
  const check = () => {
    try {
      if (!known.get(item) || localStorage.getItem(keyOf(item))) return;
    } catch {
      return;
    }
    known.delete(item);
    listener();
  };
  window.addEventListener("storage", check);
  window.addEventListener("pageshow", ({ persisted }) => persisted && check());
}

export function keep(item: Item, value: string): void {
  if (value === recall(item)) return;
  known.set(item, value);
  try {
    if (value) localStorage.setItem(keyOf(item), value);
    else localStorage.removeItem(keyOf(item));
  } catch {}
}
