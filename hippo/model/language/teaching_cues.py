"""The signs that a sentence teaches something, by kind. Each kind has one learned weight, which its rare phrases share.

Phrases have at most three words, joined by underscores and without apostrophes. ^ is the start of a clause.
"""

CUES = {
    "STANDING": """^_always ^_never we_always we_never should_always should_never must_always must_never i_always
        to_always to_never dont_ever not_ever from_now going_forward in_future next_time a_rule future_reference
        ^_remember where_possible when_possible wherever ^_whenever
        immer niemals ab_jetzt ab_sofort toujours jamais désormais siempre nunca sempre altijd nooit zawsze nigdy
        всегда никогда отныне""",
    "LASTING": """always never every_time each_time everytime whenever the_future in_general by_default anymore any_more
        no_longer ever everywhere if_possible generally usually normally typically on_every for_every after_every
        before_every after_each on_each for_each to_each ^_each ^_every ^_when_you ^_before_you ^_if_you this_repo
        this_project this_codebase this_repository""",
    "NOTICE": """remember in_mind ^_note fyi btw by_the_way the_record so_you_know dont_forget reminder heads_up
        be_aware ^_important ^_ps""",
    "FORBIDDING": """^_dont ^_do_not ^_never ^_stop ^_avoid lets_not lets_avoid ^_no_need no_more can_we_not can_you_not
        you_stop not_allowed must_not mustnt should_not should_never ^_not ^_no quit forbidden""",
    "WISH": """prefer prefers preferred preference rather i_like i_hate i_dislike i_dont_want i_dont_like
        we_dont_want i_expect a_fan ideally dont_care""",
    "WANTING": "i_want we_want",
    "CONTRAST": "instead rather_than ^_not ^_only only_when only_if only_on only_in only_for only_use only_do",
    "HABIT": """we_use ^_we_dont ^_we_do_not we_only we_keep we_run we_always we_never we_no we_also we_prefer we_follow
        we_call we_put we_write we_support we_deploy we_ship we_moved we_switched we_removed we_dropped we_decided
        we_agreed we_said we_stopped we_are_using were_using were_on ^_we_are i_use i_always i_never
        im_using i_am_using im_on how_we why_we""",
    "NORM": """should shouldnt must has_to have_to supposed_to meant_to allowed required needs_to belongs
        belong stick_to stick_with ^_keep ^_follow""",
    "CHECKING": "make_sure ensure",
    "PRACTICE": """convention conventions style pattern patterns guideline guidelines standard policy rule
        rules practice practices principle of_truth naming spelling consistent consistently idiomatic
        tdd concise verbose boilerplate emoji emojis compatibility compatible breaking claude_md agents_md""",
    "INTENT": """on_purpose intentional intentionally deliberate deliberately by_design is_expected thats_expected
        thats_why is_why the_reason explicitly the_point whole_point""",
    "REPROACH": """why_are_you why_did_you why_do_you why_would_you why_arent why_dont why_didnt why_not why_do_we
        why_are_we you_keep you_still told_you i_said i_told i_asked you_forgot you_missed you_didnt you_did_not
        ^_again many_times third_time second_time 3rd 2nd_time""",
    "REPEATING": "you_still still_using you_keep you_always told_you i_told ^_again many_times we_agree we_agreed",
    "RHETORICAL": "^_shouldnt ^_cant ^_isnt ^_didnt ^_arent ^_doesnt ^_dont_we ^_dont_you",
    "TO_YOU": """you_should you_must you_need ^_you_have ^_you_can you_cant you_cannot you_dont ^_you_are ^_youre
        you_may you_shouldnt you_will youll yourself""",
    "CORRECTING": """^_no_^ ^_no_we ^_no_you ^_no_i ^_no_use ^_no_dont ^_nono ^_nope ^_nah ^_wrong ^_actually ^_wait
        thats_not thats_wrong not_how not_what not_correct""",
    "SETTING": """located lives live_in is_at its_at machine laptop vm sandbox container ^_my ^_our locally
        production staging is_called runs_on runs_in running_on running_in is_generated are_generated managed""",
    "MEANS": "^_use ^_using lets_use to_use just_use should_use we_use you_use dont_use not_use via directly",
    "REASON": "because since otherwise so_that as_that as_it",
    "PASSING": """for_now this_time right_now yet today temporarily maybe might could would not_sure i_wonder never_mind
        nevermind dont_know dont_understand dont_see dont_think dont_get dont_worry dont_remember""",
    # Lessons are mostly about how work is done, and requests about the product.
    "WORKING": """commit commits committing commited committed push rebase squash amend fixup pr prs test tests testing
        e2e comment comments docs documentation readme changelog changeset release releases publish deploy lint linter
        formatter ci subagent subagents skill skills ticket issue reply replies dependency dependencies migration
        migrations script scripts markdown""",
    "ASKING": "^_what ^_whats ^_how ^_where ^_which ^_is ^_are ^_does ^_do_we ^_did",
}
# The kinds that tell the agent how to act. One of these in a sentence about the work counts for more.
DIRECTING = frozenset("STANDING LASTING FORBIDDING HABIT NORM REPROACH RHETORICAL MEANS CONTRAST".split())
# These lead into a clause, which starts after them.
FILLERS = frozenset("ah also and but hey hm hmm now oh ok okay please pls plz so then well yeah yes".split())
# "Always", "never" and "from now on" in scripts that have no spaces.
UNSPACED_CUES = (
    "以后",
    "今后",
    "总是",
    "永远",
    "始终",
    "记住",
    "今後",
    "常に",
    "必ず",
    "絶対に",
    "앞으로",
    "항상",
    "절대",
)

# In tenths. `python -m tests.benchmarks.teaching DATA_FOLDER` fits them afresh and prints them.
WEIGHTS = {
    "REPROACH": 22, "STANDING": 20, "WISH": 18, "SETTING": 17, "FORBIDDING": 15, "RHETORICAL": 15, "INTENT": 14,
    "TO_YOU": 11, "HABIT": 10, "LASTING": 10, "PRACTICE": 10, "NOTICE": 9, "CORRECTING": 8, "WORKING": 8, "MEANS": 7,
    "NORM": 6, "REPEATING": 6, "WANTING": 6, "DIRECTING_WORK": 3, "CHECKING": 2, "CONTRAST": 1, "REASON": 0,
    "LONG": -4, "MESSAGE_OVER_1000": -4, "QUESTION": -8, "ASKING": -11, "INTRODUCING": -11, "PASSING": -15,
    "SHORT": -18, "MESSAGE_OVER_400": -25,
}  # fmt: skip
