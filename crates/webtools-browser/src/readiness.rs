//! Decides when a page has shown what it is going to.
//!
//! `load` comes before an app has asked for its data, and an idle network never comes on a page that
//! polls. So a page is ready when its text and its requests have both stopped bringing news.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use serde::Deserialize;

/// How long nothing must happen on a page that has its content.
const QUIET: Duration = Duration::from_millis(250);
/// And on one that seems not to, as a timer may be about to load it.
const PATIENT_QUIET: Duration = Duration::from_secs(2);
/// A stalled machine lets time pass in which the page had no chance to change.
const QUIET_SAMPLES: usize = 3;
/// An older request is taken for one that is kept open for updates.
const OVERDUE: Duration = Duration::from_secs(4);
/// In characters, beyond the text that was served.
const SOME_CONTENT: usize = 200;

/// What `measure.js` finds.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Sample {
    pub(crate) chars: usize,
    is_parsed: bool,
    /// Whether it shows a spinner or the like.
    is_waiting: bool,
}

/// Equal for requests that ask the same.
pub(crate) type Fingerprint = u64;

pub(crate) struct Readiness {
    served_chars: usize,
    latest: Sample,
    /// An animation goes round the same lengths, and polling round the same requests.
    lengths: HashSet<usize>,
    asked: HashSet<Fingerprint>,
    pending: HashMap<Fingerprint, Instant>,
    last_news: Instant,
    quiet_samples: usize,
}

impl Readiness {
    pub(crate) fn new(served_chars: usize, now: Instant) -> Self {
        Self {
            served_chars,
            latest: Sample::default(),
            lengths: HashSet::new(),
            asked: HashSet::new(),
            pending: HashMap::new(),
            last_news: now,
            quiet_samples: 0,
        }
    }

    /// Another document is on its way, and all that it does will be news.
    pub(crate) fn start_over(&mut self, now: Instant) {
        *self = Self::new(self.served_chars, now);
    }

    /// `true` if the request is to be waited for, and its end reported.
    pub(crate) fn asked(&mut self, request: Fingerprint, now: Instant) -> bool {
        // A page that still lacks its content may be asking again after a failure.
        let is_news = self.asked.insert(request);
        if is_news {
            self.note_news(now);
        }
        (is_news || self.lacks_content()) && self.pending.insert(request, now).is_none()
    }

    pub(crate) fn answered(&mut self, request: Fingerprint, now: Instant) {
        self.pending.remove(&request);
        self.note_news(now);
    }

    pub(crate) fn is_ready(&mut self, sample: Sample, now: Instant) -> bool {
        self.latest = sample;
        self.quiet_samples += 1;
        if self.lengths.insert(sample.chars) {
            self.note_news(now);
        }
        let is_patient = self.lacks_content();
        let is_awaited = |since: &Instant| is_patient || now - *since < OVERDUE;
        sample.is_parsed
            && !self.pending.values().any(is_awaited)
            && self.quiet_samples >= QUIET_SAMPLES
            && now - self.last_news >= if is_patient { PATIENT_QUIET } else { QUIET }
    }

    pub(crate) fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    fn lacks_content(&self) -> bool {
        self.latest.is_waiting || self.latest.chars < self.served_chars + SOME_CONTENT
    }

    fn note_news(&mut self, now: Instant) {
        (self.last_news, self.quiet_samples) = (now, 0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Clone, Copy)]
    enum Step {
        Shows(usize),
        Spins(usize),
        Asks(Fingerprint),
        Gets(Fingerprint),
    }
    use Step::*;

    /// When a page with 100 characters of its own is ready, in ms, if sampled every 50.
    fn ready_at(steps: &[(u64, Step)]) -> Option<u64> {
        let start = Instant::now();
        let mut readiness = Readiness::new(100, start);
        let (mut sample, mut awaited) =
            (Sample { chars: 100, is_parsed: true, is_waiting: false }, HashSet::new());
        (0..10_000).step_by(50).find(|&ms| {
            let now = start + Duration::from_millis(ms);
            for &(_, step) in steps.iter().filter(|(at, _)| *at == ms) {
                match step {
                    Shows(chars) => (sample.chars, sample.is_waiting) = (chars, false),
                    Spins(chars) => (sample.chars, sample.is_waiting) = (chars, true),
                    Asks(id) => awaited.extend(readiness.asked(id, now).then_some(id)),
                    Gets(id) if awaited.remove(&id) => readiness.answered(id, now),
                    Gets(_) => {}
                }
            }
            readiness.is_ready(sample, now)
        })
    }

    #[test]
    fn a_page_is_ready_when_it_has_no_more_news() {
        let polling = (0..90).flat_map(|nth| [(nth * 100, Asks(1)), (nth * 100 + 50, Gets(1))]);
        let polling: Vec<_> = polling.chain([(0, Shows(900))]).collect();
        let blinking: Vec<_> =
            (0..90).map(|nth| (nth * 100, Shows(900 + nth as usize % 2))).collect();
        let cases: [(_, &[_], _); 9] = [
            ("content at once", &[(100, Shows(900))], Some(350)),
            ("never any", &[], Some(2000)),
            ("after a timer", &[(1500, Asks(1)), (1600, Gets(1)), (1600, Shows(900))], Some(1850)),
            (
                "a slow first answer",
                &[(0, Asks(1)), (7000, Gets(1)), (7000, Shows(900))],
                Some(7250),
            ),
            ("a spinner among menus", &[(0, Spins(900)), (1500, Shows(2000))], Some(1750)),
            ("a request left open", &[(0, Asks(1)), (0, Shows(900))], Some(4000)),
            ("no answer and no content", &[(0, Asks(1))], None),
            ("polling", &polling, Some(300)),
            ("an animation", &blinking, Some(350)),
        ];
        for (name, steps, expected) in cases {
            assert_eq!(ready_at(steps), expected, "{name}");
        }
    }
}
