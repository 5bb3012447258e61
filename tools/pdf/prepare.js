// Turns the site's pages, each in an <article>, into what goes on paper. Chromium then prints them.

const all = (root, selector) => [...root.querySelectorAll(selector)];

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function leaveOut(article, checksTitle) {
  const unwanted = "nav, .headerlink, .citation > .label, .backrefs, .ml-readout > [aria-hidden]";
  for (const element of all(article, `${unwanted}, .tag_hide-input:has(.ml-figure) > details`)) {
    element.remove();
  }
  for (const fold of all(article, "details")) {
    const [summary, ...body] = fold.children;
    const title = make("p", "fold-title", summary.textContent);
    if (summary.textContent === checksTitle) fold.remove();
    else fold.replaceWith(make("div", fold.className, title, ...body));
  }
}

function stateSettings(controls) {
  const settings = all(controls, ".ml-dial").map((dial) => {
    const field = dial.querySelector("input, select");
    const value =
      field.selectedOptions?.[0].text ??
      field.getAttribute("aria-valuetext") ??
      (field.checked ? "on" : "off");
    return `${dial.querySelector(".ml-label").textContent}: ${value}`;
  });
  controls.replaceWith(make("p", "settings", `Settings. ${settings.join(" · ")}`));
}

function answer(check) {
  const replies = check.querySelector(".ml-replies");
  const right = replies.querySelector(".ml-right");
  const choices = all(check, "label > span").map((choice) => make("li", "", choice));
  let text = String.fromCharCode(65 + [...replies.children].indexOf(right.parentElement));
  if (!choices.length) {
    // The page holds only the range of typed numbers that count as right. The answer is its middle.
    const { low, high } = right.parentElement.dataset;
    const middle = (Number(low) + Number(high)) / 2;
    const rounded = Number(middle.toPrecision(Math.abs(middle) < 1000 ? 4 : 9));
    const isExact = rounded === Number(middle.toPrecision(9));
    text = `${isExact ? "" : "about "}${rounded}`.replace("-", "−");
  }
  right.querySelector("strong").textContent = `Answer: ${text}.`;
  check.replaceChildren(...all(check, ":scope > p"), make("ol", "choices", ...choices), right);
}

// Makes the ids unique in the book, and puts each on the words that it stands for.
function nameAnchors(article) {
  const slug = article.dataset.slug;
  const headings = all(article, "h1, h2, h3, h4");
  for (const element of all(article, "[id]")) {
    element.id = `${slug}:${element.id}`;
    if (element.matches("section, div:empty, span:empty")) {
      const follows = (heading) =>
        element.compareDocumentPosition(heading) & Node.DOCUMENT_POSITION_FOLLOWING;
      const heading = headings.find(follows);
      if (heading && (element.matches("section, div") || element.nextElementSibling === heading)) {
        heading.prepend(Object.assign(make("span", "anchor"), { id: element.id }));
        element.removeAttribute("id");
      }
    }
  }
  article.id = slug;
  return headings.map((heading, index) => {
    heading.id ||= `${slug}:heading:${index}`;
    return [Number(heading.tagName[1]), heading.textContent.replace(/\u200b/g, ""), heading.id];
  });
}

// Returns whether a page number was wanted that is not known yet.
function redirectLinks(article, { inside, slugs, sections, numbers }) {
  let lacksNumbers = false;
  for (const link of all(article, "a[href]")) {
    const url = new URL(link.getAttribute("href"), `${inside}${article.dataset.slug}.html`);
    if (!url.href.startsWith(inside)) continue;
    const slug = decodeURIComponent(url.pathname.slice(1)).replace(/\.html$/, "");
    if (!slugs.includes(slug)) {
      dropLink(link, article);
      continue;
    }
    const name = url.hash ? `${slug}:${decodeURIComponent(url.hash.slice(1))}` : slug;
    link.href = inside + encodeURIComponent(name);
    if (article.matches(sections.includes(slug) ? ":not(.section)" : ".front, .opening")) {
      lacksNumbers ||= !(name in numbers);
      const stop = link.textContent.endsWith(".") && link.lastChild instanceof Text;
      if (stop) link.lastChild.data = link.lastChild.data.slice(0, -1);
      link.append(make("span", "page-number", numbers[name] ?? "000"), stop ? "." : "");
    }
  }
  return lacksNumbers;
}

// A link to something that only the site has keeps its words, unless it is one of a row of links.
function dropLink(link, article) {
  if (article.matches(".opening") && link.previousSibling?.textContent === " · ") {
    link.previousSibling.remove();
    link.remove();
  } else link.replaceWith(...link.childNodes);
}

function shrinkToFit() {
  const boxes = all(document, ".katex-display, :has(> table)");
  const scales = boxes.map((box) => box.clientWidth / box.scrollWidth); // one layout serves them all
  boxes.forEach((box, index) => {
    if (scales[index] === 1) return;
    const table = box.querySelector(":scope > table");
    const scale = 0.98 * scales[index];
    if (table) table.style.zoom = scale;
    // Zooming stops at the smallest font size, which a subscript soon reaches.
    else Object.assign(box.firstElementChild.style, { scale, transformOrigin: "left" });
  });
}

async function prepare(facts) {
  const articles = all(document, "article");
  const report = { headings: {}, lacksNumbers: false };
  all(document, ".ml-controls").forEach(stateSettings);
  all(document, ".quick-check").forEach(answer);
  for (const article of articles) {
    leaveOut(article, facts.checksTitle);
    report.headings[article.dataset.slug] = nameAnchors(article);
    if (redirectLinks(article, facts)) report.lacksNumbers = true;
  }
  // Chromium records where an anchor fell only if the document links to it.
  const links = all(document, "[id]").map(({ id }) =>
    Object.assign(make("a", ""), { href: `#${encodeURIComponent(id)}` }),
  );
  document.body.append(Object.assign(make("div", "", ...links), { hidden: true }));

  await Promise.all([...document.fonts].map((font) => font.load()));
  document.body.hidden = false;
  shrinkToFit();
  report.problems = articles
    .filter((article) => article.scrollWidth > article.clientWidth + 4)
    .map((article) => `something in book/${article.dataset.slug}.md is wider than the page`);
  return report;
}
