// A search that finds words of the glossary leads to their term, and not to the top of that page.
// Sphinx does so only where the query is at least half of a term, letter for letter. This adds
// "weights" for Weight, "elo" for Elo rating, and "cross validation" for Cross-validation.

function stemsOf(text) {
  const stemmer = new Stemmer();
  const withoutAccents = text.normalize("NFD").replace(/\p{Mark}/gu, "");
  return splitQuery(withoutAccents.toLowerCase()).map((word) => stemmer.stemWord(word));
}

/** Return the shortest term that has all the words of the query, if there is one. */
function termFor(query, terms) {
  const wanted = stemsOf(query);
  const fitting = terms.filter((term) => wanted.every((stem) => stemsOf(term).includes(stem)));
  return fitting.sort((a, b) => a.length - b.length)[0];
}

document.addEventListener("DOMContentLoaded", () => {
  const GLOSSARY = "docs/glossary";
  const sphinxSearch = Search._performSearch;

  // A result is [page, title, anchor, description, score, file, kind]. The best comes last.
  Search._performSearch = (query, ...rest) => {
    const results = sphinxSearch(query, ...rest);
    const entries = Search._index.indexentries;
    const glossary = Search._index.docnames.indexOf(GLOSSARY);
    const terms = Object.keys(entries).filter((entry) => entries[entry][0][0] === glossary);
    const term = termFor(query, terms);
    if (!term || stemsOf(query).length === 0) return results;

    const anchor = `#${entries[term][0][1]}`;
    const isWholeTerm = stemsOf(term).length === stemsOf(query).length;
    const score = isWholeTerm ? Infinity : Scorer.title;
    const found = [GLOSSARY, `Glossary > ${term}`, anchor, null, score, "", "index"];
    const others = results.filter(([page]) => page !== GLOSSARY);
    return [...others, found].sort((a, b) => a[4] - b[4]);
  };
});
