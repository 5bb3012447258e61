// Puts the sections that teach a topic ahead of the pages that merely mention it.
(() => {
  "use strict";
  const stemmer = new Stemmer();
  const words = (text) => {
    const plain = text.normalize("NFKD").toLowerCase().replace(/\p{M}|['’]s\b| \(.*\)/gu, "");
    const all = plain.replace(/is(?=e|ation|ing)/g, "iz").match(/[\p{L}\p{N}]+/gu) ?? [];
    return all.filter((word) => !/^(the|of|and)$/.test(word));
  };
  const stems = (list) => new Set(list.map((word) => stemmer.stemWord(word)));

  // 1 for the same letters, a little less for the same stems, less again for some of them.
  function likeness(query, name) {
    if (query.length && query.join("") === name.join("")) return 1;
    const [asked, known] = [stems(query), stems(name)];
    const shared = [...asked].filter((stem) => known.has(stem)).length;
    const isPart = shared === asked.size || (shared === known.size && 2 * shared >= asked.size);
    return shared && isPart ? (0.9 * shared) / Math.max(asked.size, known.size) : 0;
  }

  function named(query) {
    const asked = words(query);
    const best = (names) => Math.max(...names.map((name) => likeness(asked, words(name))));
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
