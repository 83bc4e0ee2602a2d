//! Answers requests for one pack, and pauses between sentences to hear of cancellations.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use js_sys::{Date, Function, Promise};
use restyle_core::{Error, Pack, Rewriter};
use restyle_web::protocol::{Job, Reply, Request};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};

/// Work between two pauses. Browsers make each pause last 4 ms.
const SLICE_MS: f64 = 50.0;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function);
}

#[wasm_bindgen]
pub struct Server(Rc<State>);

struct State {
    pack: Pack,
    post: Function,
    /// For each style, the strength last asked for and its rewriter, which remembers the sentences it has seen.
    rewriters: RefCell<HashMap<String, (f32, Rc<Rewriter>)>>,
    /// The jobs that are neither done nor cancelled.
    wanted: RefCell<HashSet<u32>>,
}

#[wasm_bindgen]
impl Server {
    /// Opens a pack. `post` takes every reply, of which the first says whether the pack opened.
    pub fn open(bytes: Vec<u8>, post: Function) -> Option<Server> {
        let pack = Pack::from_vec(bytes)
            .inspect_err(|error| send(&post, &Reply::Refused(error.to_string())))
            .ok()?;
        send(&post, &Reply::Opened(Box::new(pack.card().clone())));
        Some(Self(Rc::new(State {
            pack,
            post,
            rewriters: RefCell::default(),
            wanted: RefCell::default(),
        })))
    }

    /// Takes one request.
    pub fn receive(&self, request: &str) -> Result<(), JsError> {
        match serde_json::from_str(request)? {
            Request::Rewrite(job) => {
                self.0.wanted.borrow_mut().insert(job.id);
                let state = Rc::clone(&self.0);
                spawn_local(async move {
                    let id = job.id;
                    if let Err(error) = state.run(job).await {
                        let message = error.to_string();
                        send(&state.post, &Reply::Failed { id, message });
                    }
                    state.wanted.borrow_mut().remove(&id);
                });
            }
            Request::Cancel(id) => {
                self.0.wanted.borrow_mut().remove(&id);
            }
        }
        Ok(())
    }
}

impl State {
    async fn run(&self, job: Job) -> Result<(), Error> {
        let Job {
            id,
            text,
            to,
            strength,
        } = job;
        let rewriter = self.rewriter(to, strength)?;
        let mut remaining = rewriter.sentences(&text);
        let mut done = false;
        while !done && self.is_still_wanted(id).await {
            let mut sentences = Vec::new();
            let deadline = Date::now() + SLICE_MS;
            while !done && Date::now() < deadline {
                match remaining.next() {
                    Some(sentence) => sentences.push(sentence),
                    None => done = true,
                }
            }
            send(
                &self.post,
                &Reply::Sentences {
                    id,
                    sentences,
                    done,
                },
            );
        }
        Ok(())
    }

    /// Lets waiting messages in first.
    async fn is_still_wanted(&self, id: u32) -> bool {
        let pause = Promise::new(&mut |resolve, _| set_timeout(&resolve));
        JsFuture::from(pause).await.is_ok() && self.wanted.borrow().contains(&id)
    }

    fn rewriter(&self, to: String, strength: f32) -> Result<Rc<Rewriter>, Error> {
        let mut rewriters = self.rewriters.borrow_mut();
        if let Some((_, rewriter)) = rewriters.get(&to).filter(|(last, _)| *last == strength) {
            return Ok(Rc::clone(rewriter));
        }
        // What a rewriter remembers holds at any strength, so one that no job is using is taken over.
        let idle = rewriters
            .remove(&to)
            .and_then(|(_, last)| Rc::into_inner(last));
        let rewriter = idle.map_or_else(|| self.pack.rewriter(&to), Ok)?;
        let rewriter = Rc::new(rewriter.with_strength(strength));
        rewriters.insert(to, (strength, Rc::clone(&rewriter)));
        Ok(rewriter)
    }
}

fn send(post: &Function, reply: &Reply) {
    let json = serde_json::to_string(reply).expect("replies have only strings for keys");
    post.call1(&JsValue::NULL, &json.into())
        .expect("a string can always be posted");
}
