//! A replica's requests, from when they are made until the game has seen their answers.

use std::collections::{BTreeMap, VecDeque};
use std::mem;

use super::packet::Reply;
use super::{Answer, Request, RequestId};
use crate::Refusal;

#[derive(Default)]
pub(super) struct Outbox {
    unanswered: VecDeque<Request>,
    /// The id of the first of those.
    oldest: u64,
    /// The id of this epoch's first request, which the server knows as 0.
    first_of_epoch: u64,
    answers: Vec<(RequestId, Answer)>,
    /// Of those answers, and of the ones that were taken last.
    refusals: BTreeMap<RequestId, Refusal>,
}

impl Outbox {
    pub(super) fn push(&mut self, request: Request) -> RequestId {
        self.unanswered.push_back(request);
        RequestId(self.oldest + self.unanswered.len() as u64 - 1)
    }

    /// As many as fit in `room` bytes, after the number that the server knows the first by.
    pub(super) fn oldest(&self, mut room: usize) -> (u64, Vec<Request>) {
        let fitting = self.unanswered.iter().take(Reply::MAX_REQUESTS).map_while(|request| {
            room = room.checked_sub(Reply::size_of(request))?;
            Some(request.clone())
        });
        (self.oldest - self.first_of_epoch, fitting.collect())
    }

    /// Takes an answer, unless it has come before. `data` has refusals by the same numbers.
    pub(super) fn answer(
        &mut self,
        number: u64,
        outcome: Result<(), String>,
        data: &[(u64, String)],
    ) {
        if number != self.oldest - self.first_of_epoch || self.unanswered.is_empty() {
            return;
        }
        if let Err(text) = &outcome {
            let json = data.iter().find(|(own, _)| *own == number);
            let refusal = json.and_then(|(_, json)| serde_json::from_str(json).ok());
            self.refusals
                .insert(RequestId(self.oldest), refusal.unwrap_or_else(|| Refusal::new(text)));
        }
        self.settle(outcome.map_or_else(Answer::Refused, |()| Answer::Done));
    }

    /// The connection has begun anew.
    pub(super) fn lose_all(&mut self) {
        while !self.unanswered.is_empty() {
            self.settle(Answer::Lost);
        }
        self.first_of_epoch = self.oldest;
    }

    fn settle(&mut self, answer: Answer) {
        self.unanswered.pop_front();
        self.answers.push((RequestId(self.oldest), answer));
        self.oldest += 1;
    }

    pub(super) fn take_answers(&mut self) -> Vec<(RequestId, Answer)> {
        let first = self.answers.first().map_or(RequestId(self.oldest), |(id, _)| *id);
        self.refusals = self.refusals.split_off(&first);
        mem::take(&mut self.answers)
    }

    pub(super) fn refusal(&self, request: RequestId) -> Option<&Refusal> {
        self.refusals.get(&request)
    }
}
