//! The parser and the automaton, without an engine. `tests/schema/patterns.test.mjs` compares them with one.

use super::automaton::{Matcher, PatternInput, States};
use super::parse::{Group, PatternToken, parse};
use super::program::{END_OF_TEXT, Op, backtracking_steps};
use crate::schema::limit::{Bounded, Overrun};
use std::collections::HashMap;

/// ASCII patterns in which `.` is the only class.
fn tokens(pattern: &str) -> Vec<PatternToken> {
    let look = |behind, negated| PatternToken::Open(Group::Look { behind, negated });
    let spellings = [
        ("(?=", look(false, false)),
        ("(?!", look(false, true)),
        ("(?<=", look(true, false)),
        ("(?<!", look(true, true)),
        ("(", PatternToken::Open(Group::Plain)),
        (")", PatternToken::Close),
        ("|", PatternToken::Or),
        ("*", PatternToken::Repeat(0, u32::MAX)),
        ("+", PatternToken::Repeat(1, u32::MAX)),
        ("?", PatternToken::Repeat(0, 1)),
        ("^", PatternToken::Term(Op::Start)),
        ("$", PatternToken::Term(Op::End)),
        (".", PatternToken::Term(Op::Class(0))),
    ];
    let (mut rest, mut tokens) = (pattern, Vec::new());
    while let Some(first) = rest.chars().next() {
        let known = spellings.iter().find(|(text, _)| rest.starts_with(text));
        let (length, token) = match known {
            Some((text, token)) => (text.len(), *token),
            None if first == '{' => {
                let counts = &rest[1..rest.find('}').unwrap()];
                let (min, max) = counts.split_once(',').unwrap_or((counts, counts));
                (
                    counts.len() + 2,
                    PatternToken::Repeat(min.parse().unwrap(), max.parse().unwrap()),
                )
            }
            None => (1, PatternToken::Term(Op::Literal(first.into()))),
        };
        tokens.push(token);
        rest = &rest[length..];
    }
    tokens
}

fn compile(pattern: &str) -> Option<(Vec<Op>, u32)> {
    let mut program = Vec::new();
    let exact_below = parse(tokens(pattern).into_iter(), &mut program)?;
    Some((program, exact_below))
}

#[derive(Default)]
struct AsciiText {
    text: Vec<u8>,
    moves: HashMap<(usize, u32), usize>,
    times_forgotten: u32,
    steps: u32,
}

const MAX_STEPS: u32 = 5_000_000;

impl PatternInput for &mut AsciiText {
    fn character(&self, position: i32) -> u32 {
        self.text
            .get(position as usize)
            .map_or(END_OF_TEXT, |&byte| byte.into())
    }

    fn matches_atom(&self, _: u32, position: i32) -> bool {
        self.character(position) != END_OF_TEXT
    }

    fn remember(&mut self, state: usize, character: u32, next: usize) {
        self.moves.insert((state, character), next);
    }

    fn forget_moves(&mut self) {
        self.moves.clear();
        self.times_forgotten += 1;
    }

    fn replay(&self, mut position: i32, mut state: usize) -> (i32, usize) {
        while let Some(&next) = self.moves.get(&(state, self.character(position))) {
            (position, state) = (position + 1, next);
        }
        (position, state)
    }

    fn spend(&mut self, steps: u32) -> Bounded<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            Err(Overrun::Work)
        } else {
            Ok(())
        }
    }
}

/// A pattern that keeps what it learns from one text to the next.
struct Tester {
    program: Vec<Op>,
    states: States,
    scanner: AsciiText,
}

impl Tester {
    fn new(pattern: &str) -> Self {
        let (program, _) = compile(pattern).unwrap();
        Self {
            states: States::new(program.len()),
            program,
            scanner: AsciiText::default(),
        }
    }

    fn test(&mut self, text: &str) -> Bounded<bool> {
        (self.scanner.text, self.scanner.steps) = (text.into(), 0);
        let (program, states, scanner) = (&self.program, &mut self.states, &mut self.scanner);
        Matcher {
            program,
            states,
            scanner,
        }
        .run(0, 0, None)
    }
}

#[track_caller]
fn assert_verdicts(pattern: &str, accepted: &[&str], refused: &[&str]) {
    let mut tester = Tester::new(pattern);
    // The second round runs on remembered moves.
    for _ in 0..2 {
        for text in accepted.iter().chain(refused) {
            assert_eq!(
                tester.test(text),
                Ok(accepted.contains(text)),
                "{pattern} on {text:?}"
            );
        }
    }
}

fn random_text(random: &mut fastrand::Rng, length: usize) -> String {
    (0..length).map(|_| random.char('a'..='b')).collect()
}

#[test]
fn a_pattern_matches_anywhere_unless_it_is_anchored() {
    assert_verdicts("ab", &["ab", "xxabxx", "aab"], &["", "a", "ba"]);
    assert_verdicts("^ab$", &["ab"], &["xab", "abx"]);
    assert_verdicts("", &["", "x"], &[]);
}

#[test]
fn an_anchor_holds_for_its_own_branch_only() {
    assert_verdicts("^a|b", &["ax", "xb"], &["xa"]);
    assert_verdicts("(^a)?b", &["ab", "xb"], &["a"]);
}

#[test]
fn branches_may_be_empty_or_nested() {
    assert_verdicts("^(a|b(c|)|)d$", &["ad", "bcd", "bd", "d"], &["cd", "abd"]);
}

#[test]
fn counts_bound_a_repetition_on_both_sides() {
    assert_verdicts(
        "^(ab){2,3}$",
        &["abab", "ababab"],
        &["ab", "abababab", "ababa"],
    );
    assert_verdicts("^a{0}b$", &["b"], &["ab"]);
}

#[test]
fn a_loop_that_consumes_nothing_ends() {
    assert_verdicts("^(a*)*$", &["", "aaa"], &["ab"]);
    assert_verdicts("^(|a)+b", &["b", "aab"], &["aa"]);
}

#[test]
fn lookaheads_consume_nothing() {
    assert_verdicts("^(?=.*a)(?!.*c).{2}$", &["ab", "ba"], &["bb", "ac", "aaa"]);
}

#[test]
fn lookbehinds_end_where_they_stand() {
    assert_verdicts("(?<=ab)c", &["abc", "xxxxxxxxxxabc"], &["abxc", "c"]);
    assert_verdicts("(?<!^a+)b", &["b", "xab"], &["ab", "aaaaaaaaaaaaaaaaaaaab"]);
}

#[test]
fn catastrophic_patterns_take_linear_work() {
    let hostile = "a".repeat(10_000) + "!";
    for pattern in ["^(a+)+$", "^(a|a)*$", "a*a*a*a*b"] {
        let mut tester = Tester::new(pattern);
        assert_eq!(tester.test(&hostile), Ok(false));
        assert!(tester.scanner.steps < 10_000, "{pattern}");
    }
}

#[test]
fn quadratic_lookaheads_run_out_of_budget_and_recover() {
    let mut tester = Tester::new("(?=a*b)");
    assert_eq!(tester.test(&"a".repeat(5_000)), Err(Overrun::Work));
    assert_eq!(tester.test("aab"), Ok(true));
}

#[test]
fn verdicts_stay_right_when_states_are_forgotten() {
    let (mut random, mut tester) = (fastrand::Rng::with_seed(1), Tester::new("a.{12}$"));
    for _ in 0..60 {
        let text = random_text(&mut random, 300);
        assert_eq!(tester.test(&text), Ok(text.as_bytes()[300 - 13] == b'a'));
    }
    assert!(tester.scanner.times_forgotten > 0);
}

#[test]
fn random_lists_of_words_agree_with_a_search() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..300 {
        let words = [3, 4, 5].map(|length| random_text(&mut random, length));
        let mut tester = Tester::new(&words.join("|"));
        for length in 0..12 {
            let text = random_text(&mut random, length);
            let is_found = words.iter().any(|word| text.contains(word));
            assert_eq!(tester.test(&text), Ok(is_found), "{words:?} in {text}");
        }
    }
}

#[test]
fn a_long_count_becomes_a_loop_that_is_exact_below_it() {
    let (program, exact_below) = compile("^a{1,5000}$").unwrap();
    assert!(program.len() < 10);
    assert_eq!(exact_below, 5000);
    assert_eq!(compile("^a{1,50}$").unwrap().1, u32::MAX);
}

#[test]
fn programs_past_a_limit_are_refused() {
    let nested = |depth| "(".repeat(depth) + &")".repeat(depth);
    assert!(compile(&nested(64)).is_some());
    assert!(compile(&nested(65)).is_none());
    assert!(compile("((a{999}){999}){999}").is_none());
    assert!(compile(&"(a{40000}){0}".repeat(4)).is_none());
}

#[test]
fn the_bound_on_backtracking_grows_as_an_engine_would() {
    let steps = |pattern, length| backtracking_steps(&compile(pattern).unwrap().0, length, false);
    assert_eq!(steps("^abc", 10.0), steps("^abc", 1e6));
    assert!(steps("^a*b", 1000.0) < 1e4);
    assert!(steps("^a*a*b", 1000.0) > 1e6);
    assert!(steps("^(a|a)*b", 40.0) > 2f64.powi(40));
}
