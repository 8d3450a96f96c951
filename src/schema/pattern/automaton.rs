//! Runs a program along all of its paths at once. A state is the set of instructions that the paths have
//! reached. Moves between states are remembered, so a familiar text costs one look-up a character.

use super::program::{END_OF_TEXT, Op};
use crate::schema::limit::Bounded;

const MAX_STATES: usize = 1024;
/// Instructions in all states together.
const MAX_THREADS: usize = 1 << 16;
/// Stands among the instructions of a state that is at the start of the text.
const AT_START: usize = usize::MAX;

/// The states that end a match: no path is left, or one matched before this character.
const DEAD: usize = 2047;
const MATCHED: usize = DEAD - 1;

/// The text under test, the memory of moves, and the budget.
pub trait PatternInput {
    /// The character at a position in UTF-16 code units, or [`END_OF_TEXT`].
    fn character(&self, position: i32) -> u32;
    fn matches_atom(&self, atom: u32, position: i32) -> bool;
    fn remember(&mut self, state: usize, character: u32, next: usize);
    fn forget_moves(&mut self);
    /// Follows remembered moves as far as they go, and gives the position and the state there.
    fn replay(&self, position: i32, state: usize) -> (i32, usize);
    fn spend(&mut self, steps: u32) -> Bounded<()>;
}

pub struct States {
    threads: Vec<Vec<usize>>,
    thread_count: usize,
    /// The latest state with each hash.
    by_hash: Vec<usize>,
    /// For each instruction, the last step that reached it.
    reached: Vec<usize>,
    step: usize,
}

impl States {
    pub fn new(program_length: usize) -> Self {
        let (by_hash, reached) = (vec![0; MAX_STATES], vec![0; program_length]);
        Self {
            threads: Vec::new(),
            thread_count: 0,
            by_hash,
            reached,
            step: 0,
        }
    }

    fn find_or_add(&mut self, threads: &[usize], scanner: &mut impl PatternInput) -> usize {
        if self.threads.len() == MAX_STATES || self.thread_count > MAX_THREADS {
            (self.threads, self.thread_count) = (Vec::new(), 0);
            scanner.forget_moves();
        }
        let hash = threads.iter().fold(0usize, |hash, &thread| {
            hash.wrapping_mul(31).wrapping_add(thread)
        });
        let added = self.threads.len();
        if let Some(latest) = self.by_hash.get_mut(hash % MAX_STATES) {
            if self
                .threads
                .get(*latest)
                .is_some_and(|known| known == threads)
            {
                return *latest;
            }
            *latest = added;
        }
        self.threads.push(threads.to_vec());
        self.thread_count += threads.len();
        added
    }
}

pub struct Matcher<'a, S> {
    pub program: &'a [Op],
    pub states: &'a mut States,
    pub scanner: S,
}

impl<S: PatternInput> Matcher<'_, S> {
    /// Whether the instructions at `entry` match from `position` on. With `until`, the match may start later
    /// and must end there.
    pub fn run(&mut self, entry: usize, mut position: i32, until: Option<i32>) -> Bounded<bool> {
        let threads: &[usize] = if position == 0 {
            &[entry, AT_START]
        } else {
            &[entry]
        };
        let mut state = self.states.find_or_add(threads, &mut self.scanner);
        loop {
            let (replayed_to, known) = self.scanner.replay(position, state);
            self.scanner
                .spend(2 + (replayed_to - position) as u32 / 2)?;
            state = known;
            if state < MATCHED {
                let character = self.scanner.character(replayed_to);
                state = self.step(
                    state,
                    character,
                    replayed_to,
                    until.map(|until| (entry, until)),
                )?;
                position = replayed_to + 1 + i32::from(character > 0xFFFF);
            }
            if state >= MATCHED {
                return Ok(state == MATCHED);
            }
        }
    }

    /// Works out the move from `state` over `character`.
    #[inline(never)]
    fn step(
        &mut self,
        state: usize,
        character: u32,
        position: i32,
        behind: Option<(usize, i32)>,
    ) -> Bounded<usize> {
        let program = self.program;
        let mut pending = self.states.threads.get(state).cloned().unwrap_or_default();
        let at_start = pending.pop_if(|last| *last == AT_START).is_some();
        let mut next = Vec::new();
        let mut matched = false;
        // Whether the state and the character alone decide the move.
        let mut repeatable = behind.is_none();
        self.states.step = self.states.step.wrapping_add(1);
        let step = self.states.step;
        self.scanner.spend(8)?;
        while let Some(index) = pending.pop() {
            let (Some(&op), Some(reached)) =
                (program.get(index), self.states.reached.get_mut(index))
            else {
                break;
            };
            if std::mem::replace(reached, step) == step {
                continue;
            }
            self.scanner.spend(2)?;
            let mut offset = 1;
            let passes = match op {
                Op::Literal(literal) => literal == character,
                Op::AnyCharacter => true,
                Op::Class(atom) | Op::Boundary(atom) => {
                    repeatable &= matches!(op, Op::Class(_));
                    self.scanner.matches_atom(atom, position)
                }
                Op::Start => at_start,
                Op::End => character == END_OF_TEXT,
                Op::Fork(other) => {
                    pending.push(index.wrapping_add_signed(other as isize));
                    true
                }
                Op::Jump(target) => {
                    offset = target;
                    true
                }
                Op::Look {
                    behind,
                    negated,
                    offset: past,
                } => {
                    (offset, repeatable) = (past, false);
                    self.look(index + 1, past, behind, position)? != negated
                }
                Op::Match => {
                    matched = behind.is_none_or(|(_, until)| position == until);
                    false
                }
            };
            if passes {
                let consumes = matches!(op, Op::Literal(_) | Op::AnyCharacter | Op::Class(_));
                if consumes { &mut next } else { &mut pending }
                    .push(index.wrapping_add_signed(offset as isize));
            }
        }
        let mut over = character == END_OF_TEXT;
        if let Some((entry, until)) = behind {
            next.push(entry);
            over |= position >= until;
        }
        // `pending` is taken from its end, so this keeps the order, and with it the state, steady in a loop.
        next.reverse();
        let target = match () {
            () if matched => MATCHED,
            () if over || next.is_empty() => DEAD,
            () => self.states.find_or_add(&next, &mut self.scanner),
        };
        // State 0 may be the first after all were forgotten.
        if repeatable && target != 0 {
            self.scanner.remember(state, character, target);
        }
        Ok(target)
    }

    fn look(&mut self, entry: usize, size: i32, behind: bool, position: i32) -> Bounded<bool> {
        if !behind {
            return self.run(entry, position, None);
        }
        // Without a loop, each instruction takes at most one character.
        let body = self
            .program
            .get(entry..entry + size as usize - 1)
            .unwrap_or_default();
        self.scanner.spend(size as u32 / 4)?;
        let loops = body.iter().any(|op| matches!(op, Op::Jump(..0)));
        self.run(
            entry,
            if loops {
                0
            } else {
                (position - 2 * size).max(0)
            },
            Some(position),
        )
    }
}
