//! A replica's requests, from when they are made until the game has seen their answers.

use std::collections::VecDeque;
use std::mem;

use super::messages::Reply;
use super::{Answer, Request, RequestId};

#[derive(Default)]
pub(super) struct Outbox {
    unanswered: VecDeque<Request>,
    /// The id of the first unanswered request.
    oldest: u64,
    /// The id of this epoch's first request, which the server knows as 0.
    first_of_epoch: u64,
    answers: Vec<(RequestId, Answer)>,
}

impl Outbox {
    pub(super) fn push(&mut self, request: Request) -> RequestId {
        self.unanswered.push_back(request);
        RequestId(self.oldest + self.unanswered.len() as u64 - 1)
    }

    /// The oldest requests that fit in `room` bytes, with the server's number for the first of them.
    pub(super) fn oldest(&self, mut room: usize) -> (u64, Vec<Request>) {
        let fitting = self.unanswered.iter().take(Reply::MAX_REQUESTS).map_while(|request| {
            room = room.checked_sub(Reply::size_of(request))?;
            Some(request.clone())
        });
        (self.oldest - self.first_of_epoch, fitting.collect())
    }

    /// Records an answer, unless it is a repeat.
    pub(super) fn answer(&mut self, number: u64, answer: Answer) {
        if number == self.oldest - self.first_of_epoch && !self.unanswered.is_empty() {
            self.settle(answer);
        }
    }

    /// Answers every open request as `Lost`, after a restart of the connection.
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
        mem::take(&mut self.answers)
    }
}
