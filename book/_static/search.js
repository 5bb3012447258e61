// Puts the sections that teach a topic ahead of the pages that merely mention it.
(() => {
  "use strict";
  const stemmer = new Stemmer();
  const stems = (text) => {
    const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b| \(.*\)/gu, "");
    const words = plain.replace(/is(?=e|ation|ing)/g, "iz").match(/[\p{L}\p{N}]+/gu) ?? [];
    return new Set(words.filter((word) => !/^(the|of|and)$/.test(word)).map((w) => stemmer.stemWord(w)));
  };

  // 1 for the same words, less if one has only some of the other's, and otherwise 0.
  function likeness(asked, name) {
    const known = stems(name);
    const shared = [...asked].filter((stem) => known.has(stem)).length;
    const isPart = shared === asked.size || (shared === known.size && 2 * shared >= asked.size);
    return shared && isPart ? shared / Math.max(asked.size, known.size) : 0;
  }

  function named(query) {
    const asked = stems(query);
    const best = (names) => Math.max(...names.map((name) => likeness(asked, name)));
    return SECTIONS.map(({ page, title, summary, topics, terms }) => {
      const places = Object.entries(terms).map(([anchor, names]) => [0.95 * best(names), `#${anchor}`]);
      const [score, anchor] = [[best(topics), ""], ...places].reduce((a, b) => (b[0] > a[0] ? b : a));
      return [page, title, anchor, summary, score];
    }).filter((result) => result[4] > 0).sort((a, b) => a[4] - b[4]);
  }

  // Sphinx shows its list of results from the end.
  const searchText = Search._performSearch;
  Search._performSearch = (query, ...rest) => {
    const first = named(query);
    const isNew = ([page, , anchor]) => anchor || !first.some((result) => result[0] === page);
    return [...searchText(query, ...rest).filter(isNew), ...first];
  };
})();
