"""All that a run is tuned by, as one object, and its named configurations."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Budget:
    """How much the model may read and write. Lengths are in tokens."""

    context: int = 8192
    question: int = 640
    sentence: int = 96  # One written sentence, of a thought or of a report.
    query: int = 48
    quote: int = 160
    quotes: int = 4  # How many sentences of one search a worked solution is shown.
    fact: int = 340  # What is read of one search for a fact.
    dense_fact: int = 520  # The same in a script that takes more tokens, or where all of a study's results count.
    account: int = 1300  # What is read for a why, a how, a list, a comparison or a summary.
    document: int = 750  # One that is no longer is read whole for its row of an evidence table.
    rounds: int = 6  # For one part of a question.
    solution: int = 1200  # All the steps of a worked solution.
    hints: int = 220  # All that is shown of past reasoning.


@dataclass(frozen=True)
class Breadth:
    """How much of what one search finds is ranked."""

    passages: int
    sentences: int = 0


@dataclass(frozen=True)
class Breadths:
    fact: Breadth = Breadth(8)
    account: Breadth = Breadth(20)
    name: Breadth = Breadth(60, 30)  # They are only looked through, which costs little.
    glimpse: Breadth = Breadth(4, 8)
    narrow: Breadth = Breadth(6, 20)
    wide: Breadth = Breadth(12, 36)


@dataclass(frozen=True)
class Overlap:
    """Shares of one text's terms that another text has."""

    contains: float = 0.85
    same: float = 0.8
    repeats: float = 0.7
    most: float = 0.6
    related: float = 0.5


@dataclass(frozen=True)
class Naming:
    """What a query's words add to the log-odds of a table's row."""

    label: float = 3.0  # From a label that it does not name at all to one that it names in full.
    title_word: float = 1.2
    other_period: float = 1.8  # Taken off for another year, and again for another length of period.


@dataclass(frozen=True)
class Retrieval:
    """Thresholds are the ranker's log-odds that a text answers a query."""

    relevant_from: float = -4.5
    on_topic_from: float = -3.0  # Only the best passage is read below this.
    promising_from: float = -2.0  # Below it, a query is widened.
    convincing_from: float = 1.0
    certain_across_languages: float = 4.0  # There no name can be matched, so the ranker alone tells the subject.
    certain_from: float = 6.0
    behind_the_best: float = 4.0  # A sentence this much weaker than the best would only distract.
    behind_for_a_fact: float = 3.0  # The same for a passage.
    behind_for_an_account: float = 7.0
    filled_within: float = 2.0  # A passage this near the best one may be read whole.
    credibility_weight: float = 3.0  # What the logarithm of a source's score adds to relevance.
    fact_passages: int = 3
    account_passages: int = 12
    name_passages: int = 2  # On one command.
    rows_ranked: int = 2  # Of each piece of a table, picked by their words.
    naming: Naming = Naming()
    rows_within: float = 2.0  # Of the best row.
    sequels: int = 2  # Passages after the best, of its section, that are read with it.
    spare_passages: int = 3  # Not read, but their sentences may confirm or dispute a finding.


@dataclass(frozen=True)
class Asking:
    """How a question is taken apart."""

    most_parts: int = 4
    most_names: int = 3  # Of commands that are guessed at and looked up.
    most_lookups: int = 3  # In a worked solution.
    most_corrections: int = 3  # In one line of it.
    # The probability that it asks one thing. In English a question of several hops often looks like several questions.
    whole_from: float = 0.5
    whole_in_chinese_from: float = 0.8
    maybe_closed_from: float = 0.1  # Enough to ask whether it wants a yes or a no.
    yes_or_no_from: float = 0.8


@dataclass(frozen=True)
class Writing:
    """Thresholds are shares of a sentence's terms."""

    fact_sentences: int = 3
    account_sentences: int = 10
    sifted_from: int = 3  # Passages of an explanation or a list. Fewer are read as they are.
    reconsidered: int = 3  # Sentences that the writer passed over.
    most_from_a_passage: int = 3
    most_rescues: int = 16  # Searches that doubtful sentences may set off in one run.
    grounded_from: float = 0.6  # That its quotations or the question must have, in each clause.
    copied_from: float = 0.9
    nearest_from: float = 0.4  # That a quotation must have, to stand in for it.
    held_from: float = 0.75  # That a conclusion's quotations must have, for it to be no inference.
    longest_phrase: int = 12  # Words. A longer answer is a statement, and is checked as one.
    worth_a_lead: int = 4  # Sentences. Fewer speak for themselves.


@dataclass(frozen=True)
class Judging:
    """Thresholds are probabilities."""

    answered_from: float = 0.3  # That the findings answer. The model is quicker to deny than to grant.
    settled_from: float = 0.5  # Enough to stop searching.
    not_denied_from: float = 0.1  # Enough where the ranker is certain.
    helps_from: float = 0.35  # That a sentence gives part of the answer.
    adds_from: float = 0.5  # The same for a sentence that the writer passed over.
    goes_on_from: float = 0.15  # That the writer has more to say. It tends to stop at half of an answer.
    suspect_from: float = 0.5  # That a sentence contradicts the question itself.
    unsure_below: float = 0.35  # Of a name or figure that the model wrote.


@dataclass(frozen=True)
class Checking:
    """Thresholds are the entailment models' probabilities. The one for support is the user's setting."""

    contradicted_from: float = 0.85
    doubted_from: float = 0.01  # Enough contradiction to try two statements the other way round.
    sure_from: float = 0.75  # Asked of a restatement, and of a claim that drops a hedge or rewords a name.
    window: int = 900  # UTF-8 bytes of evidence. Beyond it the model is slow and loses the thread.
    most_windows: int = 12
    longest_claim: int = 1200  # UTF-8 bytes.
    candidates: int = 3  # Quotations that are tried one at a time.
    most_joined: int = 3  # Quotations of one source that may hold a sentence together.
    verbatim_from: int = 6  # Words. Any shorter run is only the plain way to say the thing.


@dataclass(frozen=True)
class Conflicts:
    """How findings are held against other sources."""

    compared: int = 6  # Quotations, for one finding at a time.
    same_point_from: float = 0.0  # Log-odds. To disagree, a sentence must answer the same query.
    same_point_within: float = 6.0  # Of the finding's own log-odds.
    shares_the_query_from: float = 0.4  # Of the query's terms.
    leans_from: float = 0.02  # The entailment models' probability of a contradiction.
    clashes_from: float = 0.5  # The model's probability.
    weak_below: float = 0.5  # The credibility of a source that needs a second.
    most_confirmed: int = 20  # Findings of a report.
    clear_lead: float = 0.1  # In credibility.
    seconder_weight: float = 0.1  # What a second and a third source count for.
    newer_by: int = 180  # Days.
    newer_outweighs: float = 0.25  # This much credibility, in a question about the present.


@dataclass(frozen=True)
class Size:
    """Of a report. All but the topics are sentences at most."""

    topics: int
    analysis: int  # For each topic.
    background: int = 0
    outlook: int = 0


@dataclass(frozen=True)
class Reports:
    """How a brief or a full report is planned, and how evidence is dealt out to its paragraphs."""

    brief: Size = Size(topics=3, analysis=5)
    full: Size = Size(topics=6, analysis=8, background=3, outlook=3)
    surveyed: int = 12  # Sentences that stand for the sources while a plan is made.
    # The ranker's log-odds. It thinks little of a passage on one side of a question that has none of its words.
    read_from: float = -6.5
    surveyed_for_a_section: int = 8  # Sentences that the model rates, to find the themes.
    spare_aspects: int = 5  # Respects of the model's, which a library is searched for and a table may have.
    tried_sentences: int = 6  # The best that each of them finds for a thing, or that a guess is held against.
    misses: int = 2  # Guesses on one matter that find no support, before the model is asked for no more.
    for_a_guess: int = 8  # Passages.
    spare_attempts: int = 3  # At a sub-question.
    most_things: int = 5  # That are compared.
    passages: int = 24  # That are read for a sub-question. A brief's survey reads as many, a full report's thrice that.
    titled_from: float = 0.25  # The share of a title's terms in the sentence that says what its paper did.
    tries: float = 2.3  # Sentences that the model rates, for each that is wanted.
    behind_the_best: float = 3.3  # In log-odds, of a sentence that is still worth a place.
    behind_among_many: float = 2.3  # Where there are many sources, and some are on something else.
    enough_from: float = 0.5  # For a place, however good the best is.
    bears_from: float = 1  # The log-odds that it matters, for it to warrant a respect or fill a thin section.
    aside_from: float = -1  # And for the background and the outlook, which answer nothing.
    fit_weight: float = 0.1  # Of the ranker's log-odds, added to the model's.
    fullness_weight: float = 1  # Of the logarithm of a sentence's length,
    full_words: int = 30  # up to this.
    ranking_worth: float = 2  # In log-odds, of a sentence that compares the things itself.
    reuse_penalty: float = 0.25  # In log-odds, for each sentence that a source has already given.
    most_of_a_study: int = 3  # Sentences from one paper, where there are many sources.
    most_of_a_paper: int = 6  # In a review that has few papers.
    belongs_from: float = 0.55  # The probability that a sentence belongs in any section.
    sure_from: float = 0.85  # That it belongs in a particular one, where another would take it anyway.
    nearness_weight: float = 15  # Of its calibrated similarities to the section's question and heading, in log-odds.
    as_near: float = 0.03  # In calibrated similarity, of a respect that is about as near as the nearest.
    model_errs: float = 0.03  # The least chance that is left to a section, however sure the language model is.
    about_weight: float = 0.5  # Of the logarithm of the probability that it is about the section's heading.
    about_from: float = 0.8  # That a sentence is plainly about something.
    papers: int = 40  # Whose titles the model rates for a review.
    passage_weight: float = 0.4  # Of the ranker's log-odds for a paper's passage, added to those for its title,
    likeness_weight: float = 16  # and of its likeness to the best papers.
    reviewed_from: float = -0.5  # Their sum, for a paper to be reviewed,
    doubtful_from: float = -4.5  # or to be asked for an answer first.
    paper_weight: float = 0.5  # Of that sum, as the standing of its sentences.
    named_from: float = 0.5  # In calibrated similarity to a compared thing in its setting, for its name to be enough.
    likely_from: float = 0.5  # Enough for a theme.
    touches_from: float = 0.2  # Below this it is not about something.
    particular_penalty: float = 1.5  # In log-odds, among findings to sum up.
    typical_weight: float = 8  # Of a finding's mean similarity to the others, in log-odds.
    answer_weight: float = 0.25  # Of the ranker's log-odds that a point answers the question.
    answers_from: float = 5  # Those log-odds, for a finding to be the answer itself.
    support_weight: float = 1.5  # Of the logarithm of the number of its quotations.
    matched: int = 6  # Of each compared thing's best findings, among which counterparts are sought.
    same_unit_worth: float = 0.2  # In calibrated similarity, for two findings with figures of one kind,
    rank_penalty: float = 0.03  # and for each better finding that is passed over.
    alike_from: float = 0.45  # In calibrated similarity, for such findings to lead a comparison.
    same_point_from: float = 0.8  # In calibrated similarity.
    title_words: int = 4  # The writer is not shown a longer title.
    paragraph: int = 4  # Sentences, with its topic sentence.
    follows_from: float = 0.9  # The probability that a summing-up or a guess follows from a sentence.
    granted_from: float = -0.8  # The model's log-odds that a paper says what its answer does.
    replies_from: float = 0.97  # For an answer, when the checker has the question too, and so grants more.
    grounded_from: float = 0.4  # The share of a summing-up's terms that its sentence must have,
    accounted_from: float = 0.65  # and that it or the report's questions must.
    drifts_by: int = 7  # Terms and breaks of order, beyond which a sentence gets a second draft.
    quoted_share: float = 0.1  # Of all sentences.
    right_from: float = 0.2  # That a value belongs in its column. The model is quicker to deny than to grant.

    def size(self, depth: str) -> Size:
        return self.full if depth == "deep" else self.brief


@dataclass(frozen=True)
class Recall:
    """Similarity mixes the calibrated cosine of two questions' shapes with their shared terms."""

    most: int = 3
    shape_weight: float = 0.545
    similar_from: float = 0.364
    same_way_from: float = 0.659  # For searches, which a small model follows also where they do not fit.


@dataclass(frozen=True)
class Tuning:
    budget: Budget = Budget()
    breadths: Breadths = Breadths()
    overlap: Overlap = Overlap()
    retrieval: Retrieval = Retrieval()
    asking: Asking = Asking()
    writing: Writing = Writing()
    judging: Judging = Judging()
    checking: Checking = Checking()
    conflicts: Conflicts = Conflicts()
    reports: Reports = Reports()
    recall: Recall = Recall()
    # A weak model cannot split a question, tell whether findings answer it, or be trusted to reword a source.
    is_weak: bool = False

    def with_budget(self, **changes: int) -> "Tuning":
        return replace(self, budget=replace(self.budget, **changes))


STANDARD = Tuning()
WEAK = Tuning(
    Budget(
        context=4096,
        question=320,
        sentence=64,
        query=32,
        quote=110,
        quotes=2,
        fact=220,
        dense_fact=300,
        account=500,
        document=500,
        rounds=5,
        solution=360,
    ),
    is_weak=True,
)
TINY = WEAK.with_budget(rounds=4)
SHORT_CONTEXT = WEAK.with_budget(quotes=3)  # For a model server that offers less than the standard context.
