"use strict";

const { errors, audio, models, className } = JSON.parse(byId("data").textContent);
const controls = byId("controls");
const player = Object.assign(new Audio(), { controls: true });
const ROWS_AT_ONCE = 50;
const FILTERS = ["language", "speaker", "error"];
const byName = new Intl.Collator("en", { numeric: true }).compare;
// Sorting is stable and the errors come surest first, which breaks every tie.
const ORDERS = {
  surest: () => 0,
  leastSure: (a, b) => a.margin - b.margin,
  mostModels: (a, b) => b.models_wrong - a.models_wrong,
  longest: (a, b) => b.seconds - a.seconds,
  speaker: (a, b) => byName(a.speaker, b.speaker),
  file: (a, b) => byName(a.id, b.id),
};
const recordings = new Map(); // by clip id, as base64
let matching = [];
let asked = null; // the clip whose button was pressed last

function byId(id) {
  return document.getElementById(id);
}

// Strings become text nodes, so that nothing a user typed is ever read as HTML.
function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// Each script in the audio folder calls this.
function receiveAudio(clips) {
  for (const [id, content] of Object.entries(clips)) recordings.set(id, content);
}

function loadScript(src) {
  return new Promise((done) => {
    const script = Object.assign(document.createElement("script"), { src });
    script.onload = script.onerror = done;
    document.head.append(script);
  });
}

async function play(clip, place) {
  asked = clip;
  player.pause();
  if (!recordings.has(clip.id)) await loadScript(audio[clip.shard]);
  if (asked !== clip) return;
  if (!recordings.has(clip.id)) {
    place.replaceChildren(element("p", "notice", `No audio: it belongs in ${audio[clip.shard]}.`));
    return;
  }
  const bytes = Uint8Array.from(atob(recordings.get(clip.id)), (one) => one.charCodeAt(0));
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(new Blob([bytes], { type: "audio/mpeg" }));
  place.replaceChildren(player);
  // A browser may refuse, or the next clip may come first. The player's own button still works.
  player.play().catch(() => {});
}

function side(isPositive) {
  return isPositive ? className : `not ${className}`;
}

function driversOf(clip) {
  const summary = element("summary", "", "What drove it");
  if (!clip.drivers?.length) {
    const why = clip.drivers
      ? "Nothing stands out: the model gives this clip its average score."
      : "Only the surest errors are explained, as more would take too long.";
    return element("details", "", summary, element("p", "quiet", why));
  }
  const largest = Math.max(...clip.drivers.map((driver) => Math.abs(driver.shap)));
  const lines = clip.drivers.map(({ name, shap, detail }) => {
    const bar = element("div", shap > 0 === clip.positive ? "bar" : "bar misleading");
    bar.style.width = `${(100 * Math.abs(shap)) / largest}%`;
    const effect = `: towards ${side(shap > 0)} by ${Math.abs(shap)} `;
    const text = element("span", "", element("bdi", "", name), effect);
    text.append(element("span", "quiet", detail && `(${detail})`));
    return element("li", "", bar, text);
  });
  return element("details", "", summary, element("ol", "drivers", ...lines));
}

function rowOf(clip) {
  const button = element("button", "", "Play");
  const place = element("div", "");
  button.ariaLabel = `Play ${clip.id}`;
  button.onclick = () => play(clip, place);
  const verdict =
    `Labelled ${side(clip.positive)}, called ${side(!clip.positive)}, ` +
    `with a score of ${clip.score.toPrecision(3)}.` +
    (models > 1 ? ` Wrong in ${clip.models_wrong} of ${models} models.` : "");
  const facts = [
    clip.language,
    ...(clip.speaker ? [`speaker ${clip.speaker}`] : []),
    `${clip.seconds.toFixed(1)} s`,
    ...clip.others.map(([column, cell]) => `${column}: ${cell}`),
  ].flatMap((fact) => [" · ", element("bdi", "", fact)]);
  const text = [
    element("p", "clip", clip.id),
    element("p", "", verdict),
    element("p", "quiet", ...facts.slice(1)),
  ];
  return element("li", "", button, element("div", "", ...text, place, driversOf(clip)));
}

function showMore() {
  const list = byId("errors");
  const from = list.children.length;
  list.append(...matching.slice(from, from + ROWS_AT_ONCE).map(rowOf));
  const [shown, all] = [list.children.length, matching.length].map((n) => n.toLocaleString("en"));
  byId("count").textContent = matching.length ? `Showing ${shown} of ${all}.` : "No such clip.";
  byId("more").hidden = shown === all;
}

function showMatching() {
  const chosen = Object.fromEntries(new FormData(controls));
  const search = chosen.search.trim().toLowerCase();
  const holdsSearch = (clip) =>
    [clip.id, clip.language, clip.speaker, ...clip.others.map(([, cell]) => cell)].some((text) =>
      text.toLowerCase().includes(search),
    );
  matching = errors
    .filter((clip) => FILTERS.every((name) => !chosen[name] || clip[name] === chosen[name]))
    .filter(holdsSearch)
    .sort(ORDERS[chosen.order]);
  asked = null;
  byId("errors").replaceChildren();
  showMore();
}

for (const name of ["language", "speaker"]) {
  const counts = new Map();
  for (const clip of errors) counts.set(clip[name], (counts.get(clip[name]) ?? 0) + 1);
  counts.delete("");
  for (const value of [...counts.keys()].sort(byName)) {
    controls.elements[name].add(new Option(`${value} (${counts.get(value)})`, value));
  }
  controls.elements[name].disabled = !counts.size;
}
controls.oninput = showMatching;
controls.onsubmit = (event) => event.preventDefault();
byId("more").onclick = showMore;
showMatching();
