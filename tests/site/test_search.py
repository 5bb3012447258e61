"""Searching for a topic's usual name puts its section in the first three results."""

from playwright.sync_api import expect

from book._ext import pages
from book._ext.guide.facts import facts

# As a student might type them, not as the sections list them.
QUERIES = {
    "bayes theorem": "probability/rules",
    "poisson distribution": "probability/discrete",
    "central limit theorem": "probability/continuous",
    "hoeffding": "probability/inequalities",
    "KL divergence": "probability/information",
    "KLIC": "probability/information",
    "FFT": "foundations/fourier",
    "gaussian elimination": "linalg/matrices",
    "eigenvalues": "linalg/power-iteration",
    "svd": "linalg/svd",
    "principal components": "linalg/pca",
    "page rank": "linalg/pagerank",
    "simplex method": "optimization/linear-programming",
    "gradient descent": "optimization/convexity",
    "maximum likelihood": "stats/likelihood",
    "t-test": "stats/significance-tests",
    "p value": "stats/significance-tests",
    "chi-squared test": "stats/count-tests",
    "anova": "stats/likelihood-ratio",
    "linear regression": "regression/least-squares",
    "Widrow Hoff": "regression/least-squares",
    "cross validation": "regression/information-criteria",
    "loess": "regression/local-regression",
    "backprop": "classification/neural-networks",
    "Metropolis–Hastings": "bayes/mcmc",
    "lasso": "sparsity/regularization",
    "Tikhonov": "sparsity/regularization",
    "regularisation": "sparsity/regularization",
    "SVMs": "kernels/svm",
    "Parzen window": "kernels/density-estimation",
    "kmeans": "latent/k-means",
    "expectation maximisation": "latent/em",
    "EM": "latent/em",
    "viterbi": "latent/hmm",
    "EWMA": "timeseries/exponential-smoothing",
    "Kalman filtering": "timeseries/kalman",
    "naive bayes": "text/naive-bayes",
    "tf-idf": "text/naive-bayes",
}
FIRST_THREE = """(queries) => queries.map((query) =>
    Search._performSearch(...Search._parseQuery(query)).slice(-3).map((result) => result[0]))"""


def test_each_name_finds_its_section(visit, site):
    wanted = list(QUERIES.items())
    for slug in pages.sections():
        terms = [name for term in facts(slug).terms for name in term.names]
        wanted += [(name, slug) for name in [pages.title_of(slug), *facts(slug).topics, *terms]]
    page = visit(site / "search.html")
    page.wait_for_function("Search.hasIndex()")
    results = page.evaluate(FIRST_THREE, [query for query, _ in wanted])
    pairs = zip(wanted, results, strict=True)
    assert [(query, top) for (query, slug), top in pairs if f"book/{slug}" not in top] == []


def test_the_search_box_leads_to_a_terms_definition(visit, site):
    page = visit(site / "book/index.html")
    page.locator(".search-button-field:visible").click()
    page.locator("input[type=search]:visible").fill("responsibilities")
    page.keyboard.press("Enter")
    page.locator("ul.search li a").first.click()
    expect(page.locator("article h1")).to_contain_text(pages.title_of("latent/em"))
    expect(page.locator("strong", has_text="responsibility")).to_be_in_viewport()


def test_a_query_of_markup_or_of_nothing_known_finds_nothing(visit, site):
    page = visit(site / "search.html")
    page.goto(f"{page.url}?q=<img src=zzqx onerror=zzqx()>")
    expect(page.locator(".search-summary")).to_contain_text("did not match")
