/* exported element, button, webLink, linkified, counted, theme */
"use strict";

/** Strings among the children become text nodes. Nothing on this page is ever parsed as HTML. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function button(className, onclick, ...children) {
  return element("button", { type: "button", className, onclick }, ...children);
}

/** A link, or null unless `address` is http(s). With no label it shows the host. */
function webLink(address, label) {
  if (!/^https?:\/\/\S+$/i.test(address ?? "")) return null;
  const link = element("a", { href: address, target: "_blank", rel: "noopener noreferrer" });
  link.append(label ?? link.hostname.replace(/^www\./, ""));
  return link.hostname ? link : null;
}

/** `text` as a list of nodes, with its web addresses as links and the rest passed through `plain`. */
function linkified(text, plain = (part) => part) {
  return text.split(/(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)])/i).flatMap((part) => webLink(part) ?? plain(part));
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Canvases take their colours and font from app.css too. */
function theme(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
