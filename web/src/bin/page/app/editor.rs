//! The editor's state, and what the user can do to the text.

use std::time::Duration;

use leptos::prelude::*;
use restyle_web::draft::{Decision, Draft};
use restyle_web::history::History;
use restyle_web::text_file::TextFile;

use super::example::example;
use super::lane::Lane;
use super::library::Entry;
use super::loading::Source;
use super::settings::{self, Settings};

const NEWS_SHOWN: Duration = Duration::from_secs(3);

#[derive(Clone, Copy)]
pub struct Editor {
    /// Its draft is the user's text.
    pub main: Lane,
    /// A second pack's reading of the same text.
    pub other: Lane,
    pub settings: RwSignal<Settings>,
    pub history: RwSignal<History>,
    /// The packs that the site offers.
    pub catalog: RwSignal<Vec<Entry>>,
    /// The packs on this device.
    pub stored: RwSignal<Vec<Entry>>,
    /// Messages that stay until they are dismissed.
    pub warnings: RwSignal<Vec<String>>,
    /// A passing word on what has just happened.
    pub news: RwSignal<&'static str>,
    /// Where the caret is, in bytes.
    pub caret: RwSignal<Option<usize>>,
    pub file: StoredValue<TextFile>,
    /// The text is an untouched example, which follows the pack and the style.
    shows_example: StoredValue<bool>,
    is_draft_saved: StoredValue<bool>,
    /// The style for which another pack is being opened.
    awaited: StoredValue<Option<String>>,
}

impl Editor {
    /// The editor as the user left it.
    pub fn restore() -> Self {
        let settings = RwSignal::new(Settings::load());
        let text = settings::load_draft();
        let editor = Self {
            main: Lane::new(settings),
            other: Lane::new(settings),
            settings,
            history: RwSignal::default(),
            catalog: RwSignal::default(),
            stored: RwSignal::default(),
            warnings: RwSignal::default(),
            news: RwSignal::default(),
            caret: RwSignal::default(),
            file: StoredValue::default(),
            shows_example: StoredValue::new(text.is_empty()),
            is_draft_saved: StoredValue::new(true),
            awaited: StoredValue::default(),
        };
        editor.change(|draft| draft.retype(&text));
        editor
    }

    /// Takes the text area's content, also in mid-composition: phone keyboards compose every word.
    pub fn type_text(self, text: &str) {
        let now_ms = js_sys::Date::now();
        self.history
            .write()
            .record_typing(&self.main.draft.read_untracked(), now_ms);
        self.edit(|draft| draft.retype(text));
    }

    pub fn replace_text(self, text: &str, file: TextFile) {
        self.file.set_value(file);
        self.record();
        self.edit(|draft| draft.retype(text));
    }

    /// Decides the suggestion of the row `only`, or all of them.
    pub fn decide(self, decision: Decision, only: Option<u64>) {
        self.record();
        self.edit(|draft| draft.decide(decision, only));
        self.tell(match decision {
            Decision::Accepted => "Accepted",
            Decision::Rejected => "Rejected",
        });
    }

    pub fn choose(self, row: u64, choice: usize) {
        self.record();
        self.main.draft.update(|draft| draft.choose(row, choice));
    }

    pub fn undo(self) {
        if self.history.read_untracked().can_undo() {
            self.edit(|draft| self.history.write().undo(draft));
        }
    }

    pub fn redo(self) {
        if self.history.read_untracked().can_redo() {
            self.edit(|draft| self.history.write().redo(draft));
        }
    }

    pub fn set_style(self, to: String) {
        self.update_settings(|settings| settings.to = to);
        self.history.update(History::forget);
        for lane in self.lanes() {
            lane.draft.update(Draft::forget);
            lane.refresh();
        }
        if self.shows_example.get_value() {
            self.put_example();
        }
    }

    pub fn set_strength(self, strength: f32) {
        self.update_settings(|settings| settings.strength = strength);
        self.lanes().into_iter().for_each(Lane::refresh);
    }

    pub fn show_example(self) {
        self.record();
        self.shows_example.set_value(true);
        self.put_example();
    }

    /// Fits the style and the example to a lane's new pack, if that lane is the main one.
    pub fn adopt_pack(self, lane: Lane) {
        let Some(pack) = lane
            .pack
            .get_untracked()
            .filter(|_| lane.pack == self.main.pack)
        else {
            return;
        };
        self.update_settings(|settings| settings.pack.clone_from(&pack.entry.sha256));
        let awaited = self.awaited.write_value().take();
        let mut wanted = awaited
            .into_iter()
            .chain([self.settings.get_untracked().to]);
        let to = wanted.find(|wanted| pack.card.targets().any(|style| style == wanted));
        self.set_style(
            to.or(pack.card.targets().last().cloned())
                .unwrap_or_default(),
        );
    }

    /// The styles on offer, each with the pack to open for it, if that is not the open one. While one
    /// of the site's packs is open, these are the styles of all of them.
    pub fn offered_styles(self) -> Vec<(String, Option<Entry>)> {
        let Some(pack) = self.main.pack.get() else {
            return Vec::new();
        };
        let (mut offered, catalog) = (Vec::new(), self.catalog.get());
        let is_open = |entry: &Entry| entry.sha256 == pack.entry.sha256;
        let own = || pack.card.targets().map(|style| (style.clone(), None));
        if !catalog.iter().any(is_open) {
            return own().collect();
        }
        for entry in &catalog {
            if is_open(entry) {
                offered.extend(own());
                continue;
            }
            for style in &entry.styles {
                if !own()
                    .chain(offered.iter().cloned())
                    .any(|(other, _)| other == *style)
                {
                    offered.push((style.clone(), Some(entry.clone())));
                }
            }
        }
        offered
    }

    /// Turns to one of the offered styles.
    pub fn ask_for(self, to: String) {
        let mut offered = untrack(|| self.offered_styles()).into_iter();
        match offered
            .find(|(style, _)| *style == to)
            .and_then(|(_, entry)| entry)
        {
            Some(entry) => {
                self.awaited.set_value(Some(to));
                self.load(self.main, Source::Listed(entry));
            }
            None => self.set_style(to),
        }
    }

    pub fn warn(self, warning: String) {
        if !self.warnings.read_untracked().contains(&warning) {
            self.warnings.write().push(warning);
        }
    }

    pub fn tell(self, news: &'static str) {
        self.news.set(news);
        let clear = move || {
            if self.news.get_untracked() == news {
                self.news.set("");
            }
        };
        set_timeout(clear, NEWS_SHOWN);
    }

    pub fn lanes(self) -> [Lane; 2] {
        [self.main, self.other]
    }

    fn put_example(self) {
        if let Some(pack) = self.main.pack.get_untracked() {
            let text = example(&pack, &self.settings.read_untracked().to);
            self.change(|draft| draft.retype(&text));
        }
    }

    fn record(self) {
        self.history
            .write()
            .record(&self.main.draft.read_untracked());
    }

    fn update_settings(self, update: impl FnOnce(&mut Settings)) {
        self.settings.update(update);
        self.settings.read_untracked().save();
    }

    /// A change by the user, which makes the text theirs and worth keeping.
    fn edit(self, edit: impl FnOnce(&mut Draft)) {
        self.change(edit);
        self.shows_example.set_value(false);
        let is_saved = settings::save_draft(self.main.draft.read_untracked().text()).is_ok();
        if !is_saved && self.is_draft_saved.get_value() {
            let warning = "This browser would not store your draft. Copy or save it before you close the tab.";
            self.warn(warning.to_owned());
        }
        self.is_draft_saved.set_value(is_saved);
    }

    fn change(self, change: impl FnOnce(&mut Draft)) {
        self.main.draft.update(change);
        self.other
            .draft
            .write()
            .retype(self.main.draft.read_untracked().text());
        self.lanes().into_iter().for_each(Lane::refresh);
    }
}
