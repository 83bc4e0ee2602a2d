//! What a worker hears and says, as JSON text. `web/npm/pack.ts` speaks this too.
//!
//! A worker runs one pack. Its first message is that pack's bytes, as a `Uint8Array`.

use restyle_core::{Card, SentenceRewrite};
use serde::{Deserialize, Serialize};

/// A message to a worker whose pack is open.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Request {
    Rewrite(Job),
    /// Stops the job with this id at the end of a sentence. There is no reply.
    Cancel(u32),
}

/// A text to rewrite.
#[derive(Serialize, Deserialize)]
pub struct Job {
    pub id: u32,
    pub text: String,
    pub to: String,
    pub strength: f32,
}

/// A message from a worker.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Opened(Box<Card>),
    /// The pack did not open, for this reason.
    Refused(String),
    /// A job's next sentences, in order, with UTF-8 offsets.
    Sentences {
        id: u32,
        sentences: Vec<SentenceRewrite>,
        done: bool,
    },
    /// A job could not start.
    Failed {
        id: u32,
        message: String,
    },
}
