//! The kinds of generator, behind one type.

use serde::Serialize;

use super::bart::{Bart, BartConfig};
use super::gru::{Gru, GruConfig};
use super::{Generator, Slot, T5, T5Config, WeightSource, Weights, layout};
use crate::Error;

/// A generator's kind and shape.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Architecture {
    T5(T5Config),
    Bart(BartConfig),
    Gru(GruConfig),
}

impl From<&T5Config> for Architecture {
    fn from(config: &T5Config) -> Self {
        Self::T5(config.clone())
    }
}

impl From<&Architecture> for Architecture {
    fn from(other: &Architecture) -> Self {
        other.clone()
    }
}

impl Architecture {
    /// Its name in a pack's manifest, and its `model_type` in a `config.json`.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::T5(_) => "t5",
            Self::Bart(_) => "bart",
            Self::Gru(_) => "gru",
        }
    }

    /// `None` for an unknown kind.
    pub fn from_json(kind: &str, config: serde_json::Value) -> Option<serde_json::Result<Self>> {
        Some(match kind {
            "t5" => serde_json::from_value(config).map(Self::T5),
            "bart" => serde_json::from_value(config).map(Self::Bart),
            "gru" => serde_json::from_value(config).map(Self::Gru),
            _ => return None,
        })
    }

    pub fn vocab_size(&self) -> usize {
        match self {
            Self::T5(config) => config.vocab_size,
            Self::Bart(config) => config.vocab_size,
            Self::Gru(config) => config.vocab_size,
        }
    }

    /// Every tensor, if the sizes are within the limits.
    pub fn slots(&self) -> Result<Vec<Slot>, Error> {
        match self {
            Self::T5(config) => layout::check_sizes(config).map(|()| layout::slots(config)),
            Self::Bart(config) => config.slots(),
            Self::Gru(config) => config.slots(),
        }
    }

    /// The generator with these weights, rounded to 8 bits.
    pub fn generator(&self, weights: &Weights) -> Result<Box<dyn Generator>, Error> {
        self.load(weights)
    }

    pub(crate) fn load(&self, source: &dyn WeightSource) -> Result<Box<dyn Generator>, Error> {
        Ok(match self {
            Self::T5(config) => Box::new(T5::load(config, source)?),
            Self::Bart(config) => Box::new(Bart::load(config, source)?),
            Self::Gru(config) => Box::new(Gru::load(config, source)?),
        })
    }
}
