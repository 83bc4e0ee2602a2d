//! The stages of `refine`, and how long each runs.

use crate::config::Config;
use crate::run::{Stage, State, Work};

/// The stage counts for piles of `FULL_SIZE` sentences or more: matches, infill steps, proposals and steps a round.
const FULL_BUDGET: [usize; 4] = [100_000, 1500, 7000, 600];
const FULL_SIZE: f64 = 300_000.0;

/// The phase of a teacher's two stages, and the number of the first stage after them.
pub const TEACHING: usize = 1;
const TAUGHT: usize = 3;
/// The phase in which the weights settle.
pub const SETTLING: usize = 2;

/// Whether a run with a teacher has yet to hear all its answers.
pub fn needs_teacher(state: &State) -> bool {
    state.stage < TAUGHT && !state.has_given_answers
}

/// The stages of a run on `sentences` training sentences. A teacher that is still needed has `questions`.
pub fn stages(config: &Config, sentences: usize, questions: Option<usize>) -> Vec<Stage> {
    let scale = (sentences as f64 / FULL_SIZE).sqrt().clamp(0.12, 1.0);
    let [matches, infill, proposals, learn] = FULL_BUDGET.map(|full| {
        config
            .minutes
            .is_none()
            .then_some((full as f64 * scale) as usize)
    });
    let steps = &config.steps;
    // Within a stage the generator does not change, so a second pass over the sentences would find nothing new.
    let once = |count: Option<usize>| Some(count.unwrap_or(sentences).min(sentences));
    let stage = |name: String, work, count, share| Stage {
        name,
        work,
        count,
        share,
        phase: 0,
    };

    let mut stages = vec![
        stage(
            "match".into(),
            Work::Match,
            once(steps.matches.or(matches)),
            0.04,
        ),
        stage("infill".into(), Work::Learn, steps.infill.or(infill), 0.42),
    ];
    if let Some(teacher) = &config.teacher {
        let share = questions.map_or(0.0, |_| 0.4);
        let teaching = [
            stage(
                "teacher".into(),
                Work::Learn,
                Some(questions.map_or(0, |_| teacher.steps)),
                share,
            ),
            stage(
                "answer".into(),
                Work::Propose,
                Some(questions.unwrap_or(0)),
                share,
            ),
        ];
        stages.splice(
            1..1,
            teaching.map(|stage| Stage {
                phase: TEACHING,
                ..stage
            }),
        );
    }
    let share = 1.0 / steps.rounds.max(1) as f64;
    for round in 1..=steps.rounds {
        stages.push(stage(
            format!("propose {round}"),
            Work::Propose,
            once(steps.proposals.or(proposals)),
            0.14 * share,
        ));
        stages.push(stage(
            format!("learn {round}"),
            Work::Learn,
            steps.learn.or(learn),
            0.4 * share,
        ));
    }
    stages.extend((steps.settle > 0).then(|| Stage {
        phase: SETTLING,
        ..stage("settle".into(), Work::Learn, Some(steps.settle), 0.1)
    }));
    stages
}
