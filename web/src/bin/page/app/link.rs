//! The page's end of a worker.

use futures::StreamExt;
use futures::channel::mpsc::{self, UnboundedReceiver};
use js_sys::{Array, ArrayBuffer, Uint8Array};
use restyle_core::Card;
use restyle_web::protocol::{Reply, Request};
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker, WorkerOptions, WorkerType};

/// A worker with an open pack. Dropping it stops the worker and ends its replies.
pub struct Link {
    worker: Worker,
    _listener: Closure<dyn Fn(JsValue)>,
}

/// `None` stands for the worker's death.
pub type Replies = UnboundedReceiver<Option<Reply>>;

impl Link {
    /// Starts a worker and moves the pack's bytes to it.
    pub async fn open(pack: &ArrayBuffer) -> Result<(Self, Card, Replies), String> {
        const NO_START: &str = "The rewriter could not start. Check your connection, or close some tabs to free memory.";
        let (link, mut replies) = Self::start(pack).or(Err(NO_START))?;
        match replies.next().await.flatten() {
            Some(Reply::Opened(card)) => Ok((link, *card, replies)),
            Some(Reply::Refused(reason)) => Err(format!("This pack cannot be opened: {reason}.")),
            _ => Err(NO_START.to_owned()),
        }
    }

    fn start(pack: &ArrayBuffer) -> Result<(Self, Replies), JsValue> {
        let options = WorkerOptions::new();
        options.set_type(WorkerType::Module);
        let worker = Worker::new_with_options("worker-main.js", &options)?;
        let (sender, replies) = mpsc::unbounded();
        let listener = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            let json = event
                .dyn_ref::<MessageEvent>()
                .and_then(|message| message.data().as_string());
            let reply = json.and_then(|json| serde_json::from_str(&json).ok());
            sender.unbounded_send(reply).ok();
        });
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        let link = Self {
            worker,
            _listener: listener,
        };
        link.worker
            .post_message_with_transfer(&Uint8Array::new(pack), &Array::of1(pack))?;
        Ok((link, replies))
    }

    pub fn send(&self, request: &Request) {
        let json = serde_json::to_string(request).expect("requests have only strings for keys");
        self.worker
            .post_message(&json.into())
            .expect("a string can always be posted");
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}
