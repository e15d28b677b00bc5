//! Scheduling by the clock. Its record is kept in the browser, and all else follows from that.

use std::rc::Rc;

use netloom_formats::native;
use netloom_model::{Amount, Document, Policy, Problem};
use netloom_protocol::Effect;
use netloom_schedule::live::{Advice, Event, Live};
use netloom_schedule::{Process, Time};
use serde::{Deserialize, Serialize};

use crate::desk::Desk;

pub const NAME: &str = "live name";
pub const DUE: &str = "live deadline";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Begin,
    Speed,
    Arrive,
    Tell(Event),
    Undo,
    Save,
    /// Asks whether to end, or with `true` ends.
    End(bool),
}

impl From<Action> for crate::Action {
    fn from(action: Action) -> Self {
        super::Action::Live(action).into()
    }
}

/// This is stored, so it may only grow.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Counts its changes, so that the latest of several tabs wins.
    serial: u64,
    /// As it was at the beginning. Empty once it has ended.
    document: String,
    policy: Policy,
    pub events: Vec<Event>,
    /// The clock read `date` at `since`, in milliseconds from 1970, and runs so many times faster than real time.
    date: Time,
    since: u64,
    pub speed: u32,
}

pub struct Board {
    pub document: Document,
    pub live: Live,
    pub advice: Advice,
}

#[derive(Default)]
pub struct Office {
    pub record: Record,
    pub board: Option<Result<Board, Problem>>,
    pub ending: bool,
    next_tick: u64,
}

impl Record {
    fn replay(&self) -> Option<Result<Board, Problem>> {
        let board = |document: Document| {
            let mut live = Live::new(&Rc::new(Process::new(&document)?), self.policy)?;
            self.events.iter().try_for_each(|event| live.hear(&document, event))?;
            Ok(Board { advice: live.advice(), live, document })
        };
        (!self.document.is_empty()).then(|| native::read(&self.document).and_then(board))
    }

    /// To a hundredth of a unit, and never before the last event.
    fn now(&self, desk: &Desk, board: &Board) -> Time {
        let passed = desk.host.now().saturating_sub(self.since) as f64 * f64::from(self.speed)
            / f64::from(board.document.time_unit.seconds());
        (self.date + (passed / 10.0) as Time * 10_000).max(board.live.now)
    }
}

impl Office {
    /// Takes up a record that is newer than its own. Returns whether that resumes one.
    pub fn follow(&mut self, desk: &Desk) -> bool {
        let Some(record) = serde_json::from_str::<Record>(&desk.situation.kept)
            .ok()
            .filter(|record| record.serial > self.record.serial)
        else {
            return false;
        };
        let was_idle = self.board.is_none();
        (self.board, self.record, self.next_tick) = (record.replay(), record, 0);
        self.wake(desk);
        was_idle && self.board.is_some()
    }

    pub fn due(&self) -> Option<u64> {
        (self.record.speed > 0 && matches!(self.board, Some(Ok(_)))).then_some(self.next_tick)
    }

    pub fn wake(&mut self, desk: &Desk) -> bool {
        let Some(Ok(board)) = self.board.as_mut().filter(|_| self.next_tick <= desk.host.now()) else {
            return false;
        };
        (board.live.now, self.next_tick) = (self.record.now(desk, board), desk.host.now() + 500);
        board.advice = board.live.advice();
        true
    }

    pub fn perform(
        &mut self,
        desk: &mut Desk,
        action: Action,
        value: &str,
        policy: Policy,
    ) -> Result<(), Problem> {
        let (serial, since) = (self.record.serial, desk.host.now());
        self.ending = matches!(action, Action::End(false));
        match (action, &mut self.board) {
            (Action::Begin, None) => {
                let document = Document { cases: Vec::new(), origin: String::new(), ..desk.document.clone() };
                let record = Record {
                    serial,
                    document: native::write(&document),
                    policy,
                    since,
                    speed: 1,
                    ..Record::default()
                };
                (self.board, self.record) = (record.replay().transpose()?.map(Ok), record);
            }
            (Action::End(true), _) => {
                (self.board, self.record) = (None, Record { serial, ..Record::default() })
            }
            (Action::Speed, Some(Ok(board))) => {
                (self.record.date, self.record.since, self.record.speed) =
                    (self.record.now(desk, board), since, value.parse().unwrap_or(0))
            }
            (Action::Undo, _) => {
                self.board = self.record.events.pop().and_then(|_| self.record.replay()).or(self.board.take())
            }
            (Action::Save, _) => {
                let lines: String = self
                    .record
                    .events
                    .iter()
                    .flat_map(serde_json::to_string)
                    .map(|line| line + "\n")
                    .collect();
                desk.download("events.jsonl".into(), lines.as_bytes());
            }
            (action @ (Action::Arrive | Action::Tell(_)), Some(Ok(board))) => {
                let at = Amount::from_millionths(self.record.now(desk, board) as u64);
                let event = Event {
                    at: Some(at),
                    ..if let Action::Tell(event) = action { event } else { arrival(desk, board, at)? }
                };
                board.live.hear(&board.document, &event)?;
                desk.typed.retain(|name, _| event.arrive.is_none() || name != NAME);
                self.record.events.push(event);
            }
            _ => return Ok(()),
        }
        (self.record.serial, self.next_tick) = (serial + 1, 0);
        self.wake(desk);
        desk.effects.push(Effect::Keep(serde_json::to_string(&self.record).expect("a record is plain data")));
        Ok(())
    }
}

fn arrival(desk: &Desk, board: &Board, at: Amount) -> Result<Event, Problem> {
    let (unit, typed) =
        (board.document.time_unit, |name| Some(desk.typed(name, "").trim()).filter(|text| !text.is_empty()));
    let length = typed(DUE).map(|text| netloom_formats::table::parse_length(text, unit)).transpose()?;
    let name = typed(NAME).map_or_else(|| (board.live.cases.len() + 1).to_string(), String::from);
    Ok(Event {
        arrive: Some(name),
        deadline: length.map(|length| Amount::from_millionths(at.millionths() + length.millionths())),
        ..Event::default()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_record_as_first_stored_still_resumes() {
        let document =
            serde_json::to_string(include_str!("../../../../core/formats/tests/stored/version-2.netloom"))
                .unwrap();
        let events = r#"[{"at":0,"arrive":"a","deadline":90},{"at":1,"case":"a","start":"Record"},{"at":6.5,"case":"a","done":"Record"}]"#;
        let stored = format!(
            r#"{{"serial":4,"document":{document},"policy":"player","events":{events},"date":7,"since":8,"speed":60}}"#
        );
        let record: Record = serde_json::from_str(&stored).unwrap();
        assert_eq!(serde_json::to_string(&record).unwrap(), stored);
        assert_eq!(record.replay().unwrap().unwrap().live.now, 6_500_000);
    }
}
