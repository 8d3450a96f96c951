//! Runs a program along all of its paths at once. A state is the set of instructions that the paths have
//! reached. Moves between states are remembered, so a familiar text costs one look-up a character.

use super::{Op, Patterns};
use crate::js::{JsValue, Json};
use crate::schema::budget::{Bounded, Budget};
use crate::schema::walk::{END_OF_TEXT, code_at, matches_at, new_moves, remember, replay};

const MAX_STATES: usize = 1024;
/// Instructions in all states together.
const MAX_THREADS: usize = 1 << 16;
/// Stands among the instructions of a state that is at the start of the text.
const AT_START: usize = usize::MAX;

/// The range of states in `scan.js`. Its last two are "no path is left" and "a path matched before this
/// character".
const STATE_RANGE: usize = 2048;
const DEAD: usize = STATE_RANGE - 1;
const MATCHED: usize = DEAD - 1;

pub struct States {
    threads: Vec<Vec<usize>>,
    thread_count: usize,
    /// See `scan.js`.
    moves: JsValue,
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
            moves: new_moves(),
            by_hash,
            reached,
            step: 0,
        }
    }

    fn find_or_add(&mut self, threads: &[usize]) -> usize {
        if self.threads.len() == MAX_STATES || self.thread_count > MAX_THREADS {
            (self.threads, self.thread_count, self.moves) = (Vec::new(), 0, new_moves());
        }
        let hash = threads.iter().fold(0usize, |hash, &thread| {
            hash.wrapping_mul(31).wrapping_add(thread)
        });
        let state = &mut self.by_hash[hash % MAX_STATES];
        if self
            .threads
            .get(*state)
            .is_none_or(|known| known != threads)
        {
            *state = self.threads.len();
            self.threads.push(threads.to_vec());
            self.thread_count += threads.len();
        }
        *state
    }
}

pub struct Matcher<'a, 'b> {
    pub patterns: &'a Patterns,
    pub states: &'a mut States,
    pub stack: &'a JsValue,
    pub slot: i32,
    pub unicode: bool,
    pub budget: &'a mut Budget<'b>,
}

impl Matcher<'_, '_> {
    /// Whether the instructions at `entry` match from `position` on. With `until`, the match may start later
    /// and must end there.
    pub fn run(&mut self, entry: usize, mut position: i32, until: Option<i32>) -> Bounded<bool> {
        let threads = [entry, AT_START];
        let mut state = self
            .states
            .find_or_add(&threads[..1 + usize::from(position == 0)]);
        loop {
            let reached = replay(
                self.stack,
                self.slot,
                position,
                self.unicode,
                &self.states.moves,
                state,
            ) as u64;
            let (replayed_to, known) = (
                (reached / STATE_RANGE as u64) as i32,
                reached as usize % STATE_RANGE,
            );
            self.budget.spend(2 + (replayed_to - position) as u32 / 2)?;
            state = known;
            if state < MATCHED {
                let character = code_at(self.stack, self.slot, replayed_to, self.unicode);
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
        let Patterns { program, atoms, .. } = self.patterns;
        let mut pending = self.states.threads.get(state).cloned().unwrap_or_default();
        let at_start = pending.pop_if(|last| *last == AT_START).is_some();
        let mut next = Vec::new();
        let mut matched = false;
        // Whether the state and the character alone decide the move.
        let mut repeatable = behind.is_none();
        self.states.step = self.states.step.wrapping_add(1);
        let step = self.states.step;
        self.budget.spend(8)?;
        while let Some(index) = pending.pop() {
            let (Some(&op), Some(reached)) =
                (program.get(index), self.states.reached.get_mut(index))
            else {
                break;
            };
            if std::mem::replace(reached, step) == step {
                continue;
            }
            self.budget.spend(2)?;
            let mut offset = 1;
            let passes = match op {
                Op::Literal(literal) => literal == character,
                Op::AnyCharacter => true,
                Op::Class(atom) | Op::Boundary(atom) => {
                    repeatable &= matches!(op, Op::Class(_));
                    matches_at(self.stack, self.slot, position, &atoms.at(atom))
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
            () => self.states.find_or_add(&next),
        };
        // State 0 may be the first after all were forgotten.
        if repeatable && target != 0 {
            remember(&self.states.moves, state, character, target);
        }
        Ok(target)
    }

    fn look(&mut self, entry: usize, size: i32, behind: bool, position: i32) -> Bounded<bool> {
        if !behind {
            return self.run(entry, position, None);
        }
        // Without a loop, each instruction takes at most one character.
        let body = self
            .patterns
            .program
            .get(entry..entry + size as usize - 1)
            .unwrap_or_default();
        self.budget.spend(size as u32 / 4)?;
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
