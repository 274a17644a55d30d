// Recognises addresses that a visitor's phone certainly cannot reach.

const OWN_MACHINE = /^(127\.[\d.]+|0\.0\.0\.0|\[::1?\]|(.+\.)?localhost\.?)$/;
/** What a machine calls itself when no router has given it an address. */
const LINK_LOCAL = /^(169\.254\.[\d.]+|\[fe[89ab][\da-f]:.*)$/;

/** A warning for the owner, or "" if phones may be able to reach the address. */
export function unreachable(url: string): string {
  // No browser takes an address with a zone, such as %eth0.
  const { hostname } = new URL(url.replace(/%.*\]/, "]"));
  const start = `No phone can reach ${hostname}`;
  const mend = "Put the server on the phones’ network, with no --host, or give it a --public-url.";
  if (OWN_MACHINE.test(hostname))
    return `${start}: on a phone, that address is the phone itself. ${mend}`;
  return LINK_LOCAL.test(hostname) ? `${start}: no router gave out that address. ${mend}` : "";
}
