//! The analysis board's engine. It works on one query at a time, and the page polls for its news.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use page_engine::{Analyst, Query, Report};
use serde::Deserialize;
use serde_json::json;

use super::http::{Answer, Refusal, parse};
use super::lock;

/// How long a poll waits for news.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Poll {
    id: u64,
    /// How many reports had been made when the page last asked.
    #[serde(default)]
    seen: u64,
}

/// The latest query.
#[derive(Default)]
struct Job {
    id: u64,
    stop: Arc<AtomicBool>,
    reports: u64,
    report: Option<Report>,
    is_running: bool,
    error: Option<String>,
}

#[derive(Default)]
pub struct Desk {
    analyst: Mutex<Analyst>,
    job: Mutex<Job>,
    news: Condvar,
}

impl Desk {
    /// Ends the search that is under way, and starts another.
    pub fn start(self: &Arc<Self>, body: &[u8]) -> Answer {
        let query = parse(body)?;
        let mut job = lock(&self.job);
        job.stop.store(true, Ordering::Relaxed);
        *job = Job {
            id: job.id + 1,
            is_running: true,
            ..Job::default()
        };
        self.news.notify_all();
        let (desk, id, stop) = (Arc::clone(self), job.id, Arc::clone(&job.stop));
        thread::spawn(move || desk.work(id, &query, &stop));
        Ok(json!({ "id": id }))
    }

    /// The latest report, as soon as there is one that the page has not seen.
    pub fn poll(&self, body: &[u8]) -> Answer {
        let Poll { id, seen } = parse(body)?;
        let is_quiet = |job: &mut Job| job.id == id && job.is_running && job.reports == seen;
        let waited = self
            .news
            .wait_timeout_while(lock(&self.job), PATIENCE, is_quiet);
        let (job, _) = waited.unwrap_or_else(PoisonError::into_inner);
        let is_current = job.id == id;
        if let Some(error) = job.error.clone().filter(|_| is_current) {
            return Err(Refusal::invalid(error));
        }
        Ok(json!({
            "seen": job.reports,
            "report": job.report.as_ref().filter(|_| is_current && job.reports != seen),
            "ended": !(is_current && job.is_running),
        }))
    }

    pub fn stop(&self, body: &[u8]) -> Answer {
        let Poll { id, .. } = parse(body)?;
        self.update(id, |job| job.stop.store(true, Ordering::Relaxed));
        Ok(json!({}))
    }

    fn work(&self, id: u64, query: &Query, stop: &Arc<AtomicBool>) {
        let mut analyst = lock(&self.analyst);
        let start = Instant::now();
        let ending = analyst.study(query, stop, &|| start.elapsed(), &mut |report| {
            self.update(id, |job| {
                job.report = Some(report.clone());
                job.reports += 1;
            });
        });
        self.update(id, |job| {
            (job.is_running, job.error) = (false, ending.err())
        });
    }

    /// Changes the job `id`, unless another has taken its place.
    fn update(&self, id: u64, change: impl FnOnce(&mut Job)) {
        let mut job = lock(&self.job);
        if job.id == id {
            change(&mut job);
            self.news.notify_all();
        }
    }
}
