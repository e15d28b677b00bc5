//! Adds up what happens in a simulation, in memory that does not grow with its cases.

use super::estimate::{BATCH_COUNT, Estimate, Sampling};
use super::mean;
use super::measures::{Histogram, Outcome, PoolUse, WorkUse};
use super::run_length::RunLength;
use super::timeline::TimelineRecorder;
use crate::{Floor, Item, Job, NEVER, ONE, Process, Time, number};

/// Sums over consecutive counted cases. Times are in millionths.
#[derive(Clone, Default)]
struct Batch {
    case_count: f64,
    flow_time: f64,
    waiting_time: f64,
    late_count: f64,
    /// The time that its cases' arrivals span.
    span: f64,
    pools: Vec<PoolSums>,
}

#[derive(Clone, Copy, Default)]
struct PoolSums {
    /// The amount in use times time.
    busy: f64,
    /// Waiting activities times time.
    queued: f64,
}

/// Whether flow times still rise within each replication, which shows that the warm-up was too short.
#[derive(Default)]
struct TrendTest {
    /// In this replication, the flow times of the second half less those of the first.
    difference: f64,
    sum: f64,
    square_sum: f64,
}

pub struct Tally {
    length: RunLength,
    replications: u32,
    replication: u32,
    /// `None` for listed cases, which come to an end and so overload nothing.
    gap: Option<Time>,
    batches: Vec<Batch>,
    /// That of the latest arrival, unless it is part of the warm-up.
    current_batch: Option<usize>,
    last_arrival: Time,
    /// Cases in progress times time, and that time, while counted cases arrive.
    case_time: f64,
    counted_time: f64,
    is_counting: bool,
    /// Cases in progress halfway through the arrivals.
    halfway_backlog: usize,
    is_diverging: bool,
    trend: TrendTest,
    flow_times: Histogram,
    waiting_times: Histogram,
    timeline: TimelineRecorder,
    works: Vec<WorkUse>,
    /// The works of several demands.
    joint_works: Vec<usize>,
}

impl Batch {
    fn merge(mut self, other: &Self) -> Self {
        self.case_count += other.case_count;
        self.flow_time += other.flow_time;
        self.waiting_time += other.waiting_time;
        self.late_count += other.late_count;
        self.span += other.span;
        for (own, other) in self.pools.iter_mut().zip(&other.pools) {
            own.busy += other.busy;
            own.queued += other.queued;
        }
        self
    }
}

impl TrendTest {
    fn end_replication(&mut self) {
        let difference = std::mem::take(&mut self.difference);
        self.sum += difference;
        self.square_sum += difference * difference;
    }

    /// The self-normalised sum is about standard normal if there is no trend.
    fn is_rising(&self) -> bool {
        self.sum > 3.0 * libm::sqrt(self.square_sum)
    }
}

impl Tally {
    /// `span` is the time that the counted cases of a replication are expected to take.
    pub fn new(
        process: &Process,
        length: RunLength,
        replications: u32,
        gap: Option<Time>,
        span: Time,
    ) -> Self {
        let batch_count = if gap.is_some() { BATCH_COUNT } else { BATCH_COUNT.min(replications as usize) };
        let empty_batch = Batch { pools: vec![PoolSums::default(); process.pools.len()], ..Batch::default() };
        Self {
            length,
            replications,
            replication: 0,
            gap,
            batches: vec![empty_batch; batch_count],
            current_batch: None,
            last_arrival: 0,
            case_time: 0.0,
            counted_time: 0.0,
            is_counting: false,
            halfway_backlog: 0,
            is_diverging: false,
            trend: TrendTest::default(),
            flow_times: Histogram::new(),
            waiting_times: Histogram::new(),
            timeline: TimelineRecorder::new(process, span),
            works: vec![WorkUse::default(); process.works.len()],
            joint_works: (0..process.works.len())
                .filter(|&work| process.works[work].demands.len() > 1)
                .collect(),
        }
    }

    pub fn length(&self) -> RunLength {
        self.length
    }

    /// The counted cases of all replications are one sequence. A list's batches hold whole replications.
    fn find_batch(&self, case: usize) -> Option<usize> {
        let counted_index = case.checked_sub(self.length.warm_up)? as u64;
        let count = self.length.count as u64;
        let position =
            u64::from(self.replication) * count + if self.gap.is_some() { counted_index } else { 0 };
        Some((position * self.batches.len() as u64 / (u64::from(self.replications) * count)) as usize)
    }

    /// Doubles the count if it may grow, and the flow times so far are correlated.
    fn extend_if_correlated(&mut self) {
        let may_grow = 2 * self.length.count <= self.length.max_count && !self.is_diverging;
        if may_grow && self.estimate_flow_time(Sampling::Consecutive).is_correlated() {
            let empty_batch =
                Batch { pools: vec![PoolSums::default(); self.batches[0].pools.len()], ..Batch::default() };
            self.batches = self.batches.chunks(2).map(|pair| pair[0].clone().merge(&pair[1])).collect();
            self.batches.resize(BATCH_COUNT, empty_batch);
            self.length.count *= 2;
            self.timeline.double_span();
        }
    }

    pub fn record_arrival(&mut self, case: usize, floor: &Floor) {
        if let Some(batch_index) = self.current_batch {
            self.batches[batch_index].span += (floor.now - self.last_arrival) as f64;
        }
        let backlog = floor.in_progress();
        if case + 1 == self.length.total() {
            // Shares that pack badly can overload a resource that has time to spare on paper. A stable queue stays
            // within a few times the root of the number of cases, even when it is close to its limit.
            self.is_diverging |= 2 * backlog > 3 * self.halfway_backlog
                && (backlog as u64).pow(2) > 16 * self.length.total().max(100) as u64;
            self.extend_if_correlated();
        }
        if case == self.length.warm_up + (self.length.count - 1) / 2 {
            self.halfway_backlog = backlog;
        }
        self.current_batch = self.find_batch(case);
        self.last_arrival = floor.now;
        self.is_counting = (self.length.warm_up..self.length.total() - 1).contains(&case);
    }

    #[inline(always)]
    pub fn record_start(&mut self, item: Item, floor: &Floor) {
        let work = floor.step(item).work;
        let waiting_count = floor.queue(work).len() - usize::from(floor.progress(item).ready == floor.now);
        if self.current_batch.is_some() {
            self.works[work].longest_queue = self.works[work].longest_queue.max(waiting_count);
        }
    }

    /// Time passes on `floor`, up to the date `until`.
    pub fn record_interval(&mut self, floor: &Floor, until: Time) {
        let Some(batch_index) = self.current_batch else { return };
        let duration = (until - floor.now) as f64;
        if self.is_counting {
            self.case_time += floor.in_progress() as f64 * duration;
            self.counted_time += duration;
        }
        // An activity that needs several resources queues for those that are short.
        for &work in &self.joint_works {
            for &(pool, _) in
                floor.process.works[work].demands.iter().filter(|demand| demand.1 > floor.free[demand.0])
            {
                self.batches[batch_index].pools[pool].queued += duration * floor.queue(work).len() as f64;
            }
        }
        if self.replication == 0 {
            self.timeline.record(floor, until - floor.now);
        }
    }

    pub fn record_completion(&mut self, process: &Process, job: &Job) {
        let Some(batch_index) = self.find_batch(job.case) else { return };
        let batch = &mut self.batches[batch_index];
        let mut end = 0;
        let mut waiting_time = 0;
        for (step, progress) in job.run.steps.iter().zip(&job.steps) {
            let wait = progress.start - progress.ready;
            let demands = &process.works[step.work].demands;
            for &(pool, amount) in demands {
                batch.pools[pool].busy += (progress.end - progress.start) as f64 * amount as f64;
                batch.pools[pool].queued += if demands.len() == 1 { wait as f64 } else { 0.0 };
            }
            end = end.max(progress.end);
            waiting_time = (waiting_time + wait).min(NEVER);
            self.works[step.work].visits += 1;
            self.works[step.work].waited += number(wait);
        }
        let flow_time = end - job.arrival;
        batch.case_count += 1.0;
        batch.flow_time += flow_time as f64;
        batch.waiting_time += waiting_time as f64;
        batch.late_count += f64::from(u8::from(end > job.deadline));
        let half_index = (2 * (job.case - self.length.warm_up) + 1).cmp(&self.length.count);
        self.trend.difference += f64::from(half_index as i8) * flow_time as f64;
        self.flow_times.add(flow_time);
        self.waiting_times.add(waiting_time);
    }

    /// A list's last batch lasts until its last case has ended, and a stream's for one more gap.
    pub fn end_replication(&mut self, floor: &Floor, is_diverging: bool) {
        if let Some(batch_index) = self.current_batch.take() {
            self.batches[batch_index].span += self.gap.unwrap_or(floor.now - self.last_arrival) as f64;
        }
        self.trend.end_replication();
        self.is_diverging |= is_diverging;
        self.replication += 1;
    }

    fn estimate_ratio(
        &self,
        numerator: impl Fn(&Batch) -> f64,
        denominator: fn(&Batch) -> f64,
        sampling: Sampling,
    ) -> Estimate {
        let numerators = Vec::from_iter(self.batches.iter().map(numerator));
        Estimate::from_ratio(&numerators, &Vec::from_iter(self.batches.iter().map(denominator)), sampling)
    }

    fn estimate_flow_time(&self, sampling: Sampling) -> Estimate {
        self.estimate_ratio(|batch| batch.flow_time / ONE as f64, |batch| batch.case_count, sampling)
    }

    /// Returns the count that an interval would need, if this stream is too short to have reached a steady state.
    fn find_required_count(&self) -> Option<u64> {
        let RunLength { count, required_count, .. } = self.length;
        let is_unsettled =
            self.trend.is_rising() || self.estimate_flow_time(Sampling::Consecutive).is_correlated();
        self.gap?;
        (count < required_count).then_some(required_count as u64).or(is_unsettled.then_some(4 * count as u64))
    }

    pub fn summarise(&self, process: &Process) -> Outcome {
        let required_count = self.find_required_count();
        let sampling = match (self.gap, required_count) {
            (None, _) => Sampling::Independent,
            (_, None) => Sampling::Consecutive,
            _ => Sampling::Insufficient,
        };
        let case_count: f64 = self.batches.iter().map(|batch| batch.case_count).sum();
        let mut demand_sums = vec![0.0; process.pools.len()];
        for (work, usage) in process.works.iter().zip(&self.works) {
            for &(pool, amount) in &work.demands {
                demand_sums[pool] += usage.visits as f64 * mean(work) * amount as f64;
            }
        }
        let summarise_pool = |pool: usize| {
            let capacity = process.pools[pool].capacity.max(1) as f64;
            let mut utilisation =
                self.estimate_ratio(|batch| batch.pools[pool].busy / capacity, |batch| batch.span, sampling);
            utilisation.mean = utilisation.mean.min(1.0);
            let queue = self.estimate_ratio(|batch| batch.pools[pool].queued, |batch| batch.span, sampling);
            let mean_demand = demand_sums[pool] / capacity / case_count.max(1.0);
            let load = self.gap.map_or(utilisation.mean, |gap| mean_demand / gap as f64);
            // At a load of exactly 1, only a resource that nothing ever waits for keeps up.
            let overloaded =
                self.gap.is_some() && (load > 1.0 + 1e-9 || (load > 1.0 - 1e-9 && queue.mean > 0.0));
            PoolUse { load, utilisation, queue, overloaded }
        };
        let mut outcome = Outcome {
            cases: case_count as u64,
            warm_up: self.length.warm_up as u64,
            required_count,
            late: self.batches.iter().map(|batch| batch.late_count).sum::<f64>() as u64,
            flow_time: self.estimate_flow_time(sampling),
            waiting_time: self.estimate_ratio(
                |batch| batch.waiting_time / ONE as f64,
                |batch| batch.case_count,
                sampling,
            ),
            late_share: self.estimate_ratio(|batch| batch.late_count, |batch| batch.case_count, sampling),
            in_progress: self.case_time / self.counted_time.max(1.0),
            flow_times: self.flow_times.clone(),
            waiting_times: self.waiting_times.clone(),
            timeline: self.timeline.to_timeline(process),
            pools: (0..process.pools.len()).map(summarise_pool).collect(),
            works: self.works.clone(),
            undecided_fields: Vec::new(),
        };
        if self.is_diverging && self.gap.is_some() && outcome.overloaded().next().is_none() {
            outcome.bottleneck().into_iter().for_each(|pool| outcome.pools[pool].overloaded = true);
        }
        outcome
    }
}
