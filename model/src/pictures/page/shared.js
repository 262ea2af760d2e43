// What the report and the what-if page share. Text only ever enters a page as a text node or as an
// attribute's value, so names stay text.
"use strict";

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];

// `tag` may have classes, as in "i.bar.falls". Children are elements or texts, and empty ones are
// skipped.
function make(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = Object.assign(document.createElement(name), properties);
  element.classList.add(...classes);
  element.append(...children.filter(Boolean));
  return element;
}

// `starts`, and all that repeated steps from them lead to.
function reached(starts, stepsFrom) {
  const found = new Set(starts);
  for (const each of found) for (const next of stepsFrom(each)) found.add(next);
  return found;
}

// A test for texts that hold every word in the search field.
function searchTest() {
  const words = find("#search").value.toLowerCase().split(/\s+/);
  return (text) => words.every((word) => text.toLowerCase().includes(word));
}

function showingText(shown, total) {
  if (total === 0) return "Nothing matches";
  return `Showing ${shown.toLocaleString("en")} of ${total.toLocaleString("en")}`;
}
