//! One pack at work on the text. The editor has two lanes, so that two packs can be compared.

use std::sync::Arc;
use std::time::Duration;

use futures::StreamExt;
use leptos::prelude::*;
use restyle_core::Card;
use restyle_web::draft::Draft;
use restyle_web::protocol::{Job, Reply, Request};
use wasm_bindgen_futures::spawn_local;

use super::library::Entry;
use super::link::{Link, Replies};
use super::loading::{Loading, Source};
use super::settings::Settings;

/// The pause in typing after which the text goes to the worker.
const SETTLE: Duration = Duration::from_millis(120);
/// A worker answers after every sentence, so one that is silent for this long has died without a word.
const PATIENCE: Duration = Duration::from_secs(30);
const DIED: &str = "The rewriter stopped, perhaps for lack of memory. Your text is safe.";

#[derive(PartialEq)]
pub struct OpenPack {
    pub entry: Entry,
    pub card: Card,
}

#[derive(Clone)]
pub struct Problem {
    pub message: String,
    /// What to load in order to try again.
    pub retry: Option<Source>,
}

#[derive(Clone, Copy)]
pub struct Lane {
    pub draft: RwSignal<Draft>,
    pub pack: RwSignal<Option<Arc<OpenPack>>>,
    pub loading: RwSignal<Option<Loading>>,
    /// While a job is due or running, the bytes of the text that it has covered.
    pub covered: RwSignal<Option<usize>>,
    pub problem: RwSignal<Option<Problem>, LocalStorage>,
    /// The number of the latest load. Earlier ones are ignored when they finish.
    pub load: StoredValue<u32>,
    settings: RwSignal<Settings>,
    /// The worker, and where to get its pack again.
    link: StoredValue<Option<(Link, Source)>, LocalStorage>,
    /// The id of the only job whose replies fit the text.
    job: StoredValue<u32>,
    /// Either the start of the next job, or the end of patience with the running one.
    timer: StoredValue<Option<TimeoutHandle>>,
}

impl Lane {
    pub fn new(settings: RwSignal<Settings>) -> Self {
        Self {
            draft: RwSignal::default(),
            pack: RwSignal::default(),
            loading: RwSignal::default(),
            covered: RwSignal::default(),
            problem: RwSignal::new_local(None),
            load: StoredValue::new(0),
            settings,
            link: StoredValue::new_local(None),
            job: StoredValue::new(0),
            timer: StoredValue::new(None),
        }
    }

    /// Puts a worker to work in place of the one before.
    pub fn attach(self, link: Link, mut replies: Replies, source: Source) {
        self.link.set_value(Some((link, source)));
        spawn_local(async move {
            while let Some(reply) = replies.next().await {
                self.hear(reply);
            }
        });
    }

    pub fn close(self) {
        self.cancel();
        self.load.update_value(|load| *load += 1);
        self.link.set_value(None);
        self.draft.update(Draft::forget);
        self.pack.set(None);
        self.loading.set(None);
        self.problem.set(None);
    }

    pub fn is_in_use(self) -> bool {
        self.pack.read().is_some() || self.loading.read().is_some() || self.problem.read().is_some()
    }

    pub fn runs(self, entry: &Entry) -> bool {
        self.pack
            .read()
            .as_ref()
            .is_some_and(|pack| pack.entry.sha256 == entry.sha256)
    }

    /// Whether the suggestions are complete for the text as it stands.
    pub fn is_settled(self) -> bool {
        let is_working = self.loading.read().is_some() || self.covered.read().is_some();
        self.pack.read().is_some() && !is_working && self.problem.read().is_none()
    }

    pub fn has_worker(self) -> bool {
        self.link.read_value().is_some()
    }

    /// Drops the job that is due or running.
    fn cancel(self) {
        self.send(&Request::Cancel(self.job.get_value()));
        self.job.update_value(|job| *job += 1);
        self.set_timer(None);
        self.covered.set(None);
    }

    /// Has the text rewritten once the user pauses. Every change to the text must call this.
    pub fn refresh(self) {
        self.cancel();
        if self.has_worker() && !self.draft.read_untracked().is_too_long() {
            self.covered.set(Some(0));
            self.set_timer(set_timeout_with_handle(move || self.start(), SETTLE).ok());
        }
    }

    fn start(self) {
        let Settings { to, strength, .. } = self.settings.get_untracked();
        let (id, text) = (
            self.job.get_value(),
            self.draft.read_untracked().text().to_owned(),
        );
        self.problem
            .update(|problem| drop(problem.take_if(|problem| problem.retry.is_none())));
        self.send(&Request::Rewrite(Job {
            id,
            text,
            to,
            strength,
        }));
        self.wait();
    }

    fn wait(self) {
        self.set_timer(set_timeout_with_handle(move || self.hear(None), PATIENCE).ok());
    }

    fn hear(self, reply: Option<Reply>) {
        let job = self.job.get_value();
        match reply {
            Some(Reply::Sentences {
                id,
                sentences,
                done,
            }) if id == job => {
                let start = self.covered.get_untracked().unwrap_or(0);
                let end = sentences.last().map_or(start, |sentence| sentence.end);
                let range = start..if done { usize::MAX } else { end };
                self.draft.update(|draft| draft.receive(range, sentences));
                self.covered.set((!done).then_some(end));
                if done {
                    self.set_timer(None)
                } else {
                    self.wait()
                }
            }
            Some(Reply::Failed { id, message }) if id == job => {
                self.fail(format!("Nothing was rewritten: {message}."), None);
            }
            Some(_) => {}
            None => {
                let dead = self.link.write_value().take();
                // A dying worker may report more than one error.
                if let Some((_, source)) = dead {
                    self.fail(DIED.to_owned(), Some(source));
                }
            }
        }
    }

    fn fail(self, message: String, retry: Option<Source>) {
        self.cancel();
        self.problem.set(Some(Problem { message, retry }));
    }

    fn send(self, request: &Request) {
        if let Some((link, _)) = &*self.link.read_value() {
            link.send(request);
        }
    }

    fn set_timer(self, timer: Option<TimeoutHandle>) {
        if let Some(earlier) = self.timer.get_value() {
            earlier.clear();
        }
        self.timer.set_value(timer);
    }
}
