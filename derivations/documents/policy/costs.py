"""What each explanation of a failed step costs, and what evidence adds to that. The lower, the likelier.

`UNSAID` is always at hand, so an alarm must cost less. Where costs tie, the author has the benefit.
"""

from enum import Enum


class Cost(Enum):
    def __init__(self, amount: int, words: str) -> None:
        self.amount, self.words = amount, words

    # Not a claim
    UNASSERTED = 0, "the page poses, supposes, denies or quotes it"
    LAID_DOWN = 2, "the words make it a premise, and it can hold"
    DEFINED_ANEW = 3, "it gives a name another value"
    ABSURDITY = 3, "it equates two numerals, as a contradiction does"
    CONDITION = 3, "it stands alone in the form of a condition"
    SET_TO_ZERO = 5, "an expression is set to zero"
    TO_SOLVE = 5, "it stands alone, and has a solution for its one unknown"
    SYSTEM = 7, "it is one of several equations that are laid down together"
    DIFFERENTIAL = 7, "it stands alone, and may be a differential equation"
    KNOWN_FUNCTIONS = 4, "but it reads as a law of known functions"
    WORKED_OUT = 8, "but its left side is an operation on functions that the page knows"
    SAID_TO_FOLLOW = 4, "but the words say that it follows"
    LONG_VALUE = 6, "but both values are long, and one edit would hardly make them equal by chance"
    RECURRENCE = 8, "but it is a recurrence for a sequence that the sentence has just defined"
    VALUE_KNOWN = 4, "but the page has said what its left side is"

    # Reread
    HOLDS = 0, "it holds under a plausible reading"
    BY_ACCIDENT = 9, "but only at some of the few points that its equations leave"
    INVISIBLE = 0, "it is proved after an edit that changes nothing that is written"
    ROUNDED = 1, "a decimal is rounded"
    OTHER_UNIT = 1, "a value is converted to another unit"
    WHOLE_PART = 3, "a quotient is cut to a whole number"
    STILL_PROPORTIONAL = 3, "an earlier link is a proportionality, and so is this one"
    ANY_CONSTANT = 2, "the constant of an antiderivative absorbs the difference"
    TIED_VARIABLE = 3, "the variable of a proportionality is tied to the letters that seem constant"
    LEFT_OUT = 5, "the words say that something is left out"
    APPROXIMATE = 9, "the words speak of an approximation"
    OTHER_VARIABLE = 6, "the sides are functions of another letter"

    # Assume
    INDEPENDENCE = 3, "random variables are independent"
    KIND_OF_NUMBER = 3, "a letter is an integer, or negative"
    CHOSEN_CONSTANT = 3, "the constant of a bound that is guessed is still to be chosen"
    USUAL_PREMISE = 6, "a symmetry, a range, a sum that is 1, or the like"
    ONLY_CHANGE = 7, "an edit would leave the step with nothing to do, so it applies a fact about that part"
    UNUSUAL_PREMISE = 9, "a letter takes only two values, or two indices are one"
    UNTRIED_PREMISE = 7, "the words name a property that cannot be tried"
    ONLY_SEEMS = 3, "but the step is not proved with it"
    NAMED = -4, "and the words name it"
    KEEPS_A_ZERO = 4, "but it makes a term 0 that the author goes on writing"
    LEAVES_A_QUANTITY = 5, "but only one side has some quantity"

    # Edit
    SIGN_OR_EXPONENT = 4, "a sign or an exponent is wrong"
    NUMBER_OR_BOUND = 5, "a number, a bound or the direction of an inequality is wrong"
    INDEX_OR_ORDER = 7, "an index, a transpose or the order of factors is wrong"
    SYMBOL_OR_PART = 8, "a symbol is wrong, or a term or a factor is missing or too many"
    UNPROVED_EDIT = 3, "but the step only seems to hold with it"
    RARE_EDIT = 3, "but roots and reciprocals are seldom forgotten"
    COPY = 6, "but the edit only copies another side"
    FAR_FETCHED = 6, "but no one slips like that: the edit erases a part, or changes what is not written"
    IN_ARGUMENT = 4, "but a symmetry or a period of an unknown function would do the same"
    SIGN_ASSUMED = 6, "but its proof takes for positive what stands between bars"
    MAGNITUDE = 6, "but the words speak of a magnitude, so a name may stand with or without its sign"
    OTHER_INSTANCE = 3, "but the number is that of an earlier definition, which may be of another case"
    LOOSENS = 3, "but many an edit mends an inequality, or an equation of numbers"

    # None
    SEQUEL = 0, "it goes on from a refuted step"
    SAME_SLIP = 3, "it takes back the slip of a refuted link"
    UNSURE = 9, "an alarm is likeliest, but has no sure counterexample"
    BLUNDER = 9, "it is wrong, and no one edit mends it"
    UNSAID = 10, "it needs something that the page does not say"

    # Evidence on any alarm
    BYPASSED = -4, "the sides before and after this one are proved equal"
    TELLING = -3, "but one small edit mends a long calculation, which those words would hardly do"
    SHARP = -4, "the edit makes the sides of a long inequality equal"
    STRAY_LETTER = -2, "a letter has slipped out of its sum"
    UNLINKED = 1, "it does not go on from the side before it"
    REUSED_NAME = 4, "the page has given several values to its left side"
    REMOTE_FACT = 6, "it takes a fact that may be another example's"
    UNMET_DEFINITION = 6, "which of its pieces counts may hang on a definition that cannot be evaluated"
    HEDGED_FACT = 6, "it takes an equation that the page may only mention"
    BEYOND_ITS_RANGE = 6, "it takes a formula where the page does not give it"
    UNDECIDED_FACT = 2, "it fails by a fact that is undecided"
    SPECIAL_VALUE = 2, "it does not rewrite a side, and fails by a number that a letter once had"
    BACKWARDS = 4, "it fails by an equation that is read backwards"
    OTHER_CASE = 6, "it fails by a value that another arrow led to"
    OTHER_NUMBER = 6, "it gives its left side a number, and fails by the number that this had elsewhere"
    UNTIED_SLOPE = 6, "a name is written out, but its primed or dotted form is not"
    DOUBTED = 4, "the reader has doubts of it"
    HALF_UNDERSTOOD = 4, "a part of it is not understood"
    NOT_UNDERSTOOD = 10, "the sides differ in that part, so some meaning of it may mend the step"
    OTHER_NOTATION = 10, "the words give a sign, or arithmetic as a whole, another meaning"
    IGNORED_MARK = 6, "the reading ignores a mark that the author has taken care to write"
    POINTLESS = 6, "as it is read, a part of it is pointless"
    TWO_KINDS = 6, "as it is read, a bound variable is also a function or a label"
    LOOSE = 6, "the words say that equations are not exact"
    RESTRICTED = 6, "words that are not understood may restrict a letter of it"
    UNREAD_REASON = 5, "it stands alone, after a reason that is not understood"
    RIVAL_LAW = 10, "it fails by a law that may have other parameters"
    HARD_PAGE = 1, "few steps of the page are proved"

    # Evidence that an unstated fact could do the work of a large edit
    ONE_SIDED = 4, "only one side has some quantity or unknown value"
    NEVER_TRUE = -1, "it is false whatever its letters are"
    ONE_UNKNOWN = -1, "it and the equation that it is derived from have one unknown"
    THROUGH_DEFINITIONS = 2, "the sides meet only through definitions"
    UNTRIED_FACTS = 3, "the search has left facts untried"
    RESTATED = 1, "it gives a name a value, which may be that of another example"
    FAMILY = 1, "it sums over vectors, which may be orthogonal"
    TIED = 2, "it cites an equation, or has an estimate or an optimum, which solves equations"
    ABSORBING = 2, "it ends in a constant, which may have absorbed a factor"
    HOLDS_SOMEWHERE = 1, "the inequality holds for some values"
