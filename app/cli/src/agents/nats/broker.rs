//! A connection to NATS, as blocking calls that store and find values in a run's stream.

use std::time::Duration;

use async_nats::jetstream::context::{GetStreamErrorKind, PublishErrorKind};
use async_nats::jetstream::message::PublishMessage;
use async_nats::jetstream::stream::{self, RawMessageErrorKind, Stream};
use async_nats::jetstream::{self, ErrorCode};
use async_nats::{Client, ConnectOptions, ServerAddr, Subscriber};
use futures_util::{FutureExt, StreamExt, TryStreamExt};
use netloom_agents::run::numbering::{Parcel, Party};
use netloom_model::{Problem, quoted};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::runtime::Runtime;

use crate::agents::arguments::Access;

const PREFIX: &str = "NETLOOM_";
const BELL: &str = "netloom-bell";
/// A request that was under way when the server went down is never answered.
const PATIENCE: Duration = Duration::from_secs(2);
/// Room for headers within the server's limit on a payload.
const HEADROOM: usize = 512;
/// What a payload begins with if it lists the parts of a long value. No JSON does.
const IN_PARTS: u8 = b'+';

/// Something went wrong that may well go right the next time.
pub struct Hiccup(pub String);

impl<E: std::error::Error> From<E> for Hiccup {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

/// A hint that there is something to look at. It may be lost, so everything is also looked at now and then.
pub struct Ring {
    pub run: String,
    pub party: Party,
    /// The agent has a new site.
    pub moved: bool,
}

pub struct Broker {
    client: Client,
    jetstream: jetstream::Context,
    bell: Option<Subscriber>,
    runtime: Runtime,
}

fn topic(party: Party) -> String {
    party.map_or("outside".into(), |agent| agent.to_string())
}

impl Broker {
    /// With `patient`, it waits for a server that is not up yet.
    pub fn connect(url: &str, access: &Access, patient: bool) -> Result<Self, Problem> {
        let refused = |error: &dyn std::fmt::Display| {
            Problem::new(
                format!("The NATS server cannot be used: {error}."),
                "Check its address, your credentials, and that it runs with JetStream (-js).",
            )
        };
        for file in [&access.creds, &access.tls_ca, &access.tls_cert, &access.tls_key].into_iter().flatten() {
            crate::files::read_file(file)
                .map_err(|problem| problem.within(&quoted(&file.to_string_lossy())))?;
        }
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()
            .map_err(|error| refused(&error))?;
        let address: ServerAddr = url.parse().map_err(|error| refused(&error))?;
        let decoded =
            |part: &str| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned();
        let connect = async || -> Result<_, async_nats::Error> {
            let mut options = match (&access.creds, address.username(), address.password()) {
                (Some(file), ..) => ConnectOptions::with_credentials_file(file).await?,
                (_, Some(user), Some(password)) => {
                    ConnectOptions::with_user_and_password(decoded(user), decoded(password))
                }
                (_, Some(token), None) => ConnectOptions::with_token(decoded(token)),
                _ => ConnectOptions::new(),
            };
            if let Some(authority) = &access.tls_ca {
                options = options.add_root_certificates(authority.clone()).require_tls(true);
            }
            if let Some((certificate, key)) = access.tls_cert.clone().zip(access.tls_key.clone()) {
                options = options.add_client_certificate(certificate, key).require_tls(true);
            }
            let client = options
                .reconnect_delay_callback(|tries| Duration::from_millis(50 * tries.min(20) as u64))
                .connect(address.clone())
                .await?;
            let mut jetstream = jetstream::new(client.clone());
            jetstream.set_timeout(PATIENCE);
            Ok((client.subscribe(format!("{BELL}.>")).await?, client, jetstream))
        };
        let is_down = |error: &async_nats::Error| {
            error
                .downcast_ref::<async_nats::ConnectError>()
                .is_some_and(|error| error.kind() == async_nats::ConnectErrorKind::Io)
        };
        let mut result = runtime.block_on(connect());
        if result.as_ref().is_err_and(|error| patient && is_down(error)) {
            eprintln!("Waiting for the NATS server.");
        }
        while result.as_ref().is_err_and(|error| patient && is_down(error)) {
            std::thread::sleep(Duration::from_millis(200));
            result = runtime.block_on(connect());
        }
        let (bell, client, jetstream) = result.map_err(|error| refused(&error))?;
        Ok(Self { client, jetstream, bell: Some(bell), runtime })
    }

    fn stream(&self, run: &str) -> Result<Stream<()>, Hiccup> {
        Ok(self.runtime.block_on(self.jetstream.get_stream_no_info(format!("{PREFIX}{run}")))?)
    }

    pub fn create(&self, run: &str) -> Result<(), Hiccup> {
        let config = stream::Config {
            name: format!("{PREFIX}{run}"),
            subjects: vec![format!("netloom.{run}.>")],
            ..Default::default()
        };
        Ok(self.runtime.block_on(self.jetstream.create_stream(config)).map(drop)?)
    }

    /// Whether the server says that the run's stream is no more.
    pub fn is_gone(&self, run: &str) -> bool {
        let found = self.runtime.block_on(self.jetstream.get_stream(format!("{PREFIX}{run}")));
        found.is_err_and(|error| matches!(error.kind(), GetStreamErrorKind::JetStream(error) if error.error_code() == ErrorCode::STREAM_NOT_FOUND))
    }

    pub fn delete(&self, run: &str) {
        drop(self.runtime.block_on(self.jetstream.delete_stream(format!("{PREFIX}{run}"))));
    }

    pub fn runs(&self) -> Result<Vec<String>, Hiccup> {
        let names: Vec<_> = self.runtime.block_on(self.jetstream.stream_names().try_collect())?;
        Ok(names.iter().filter_map(|name| Some(name.strip_prefix(PREFIX)?.to_owned())).collect())
    }

    fn publish(&self, subject: String, message: PublishMessage) -> Result<u64, Hiccup> {
        let stored =
            self.runtime.block_on(async { self.jetstream.send_publish(subject, message).await?.await });
        stored.map(|receipt| receipt.sequence).map_err(|error| match error.kind() {
            PublishErrorKind::WrongLastSequence => {
                Hiccup("another process has served this agent meanwhile".into())
            }
            _ => error.into(),
        })
    }

    /// Stores a value and returns its number in the stream. With `after`, only if that is the subject's last.
    pub fn store(
        &self,
        run: &str,
        subject: &str,
        value: &impl Serialize,
        after: Option<u64>,
    ) -> Result<u64, Hiccup> {
        let (subject, mut payload) = (format!("netloom.{run}.{subject}"), serde_json::to_vec(value)?);
        let most = self.client.server_info().max_payload.saturating_sub(HEADROOM).max(HEADROOM);
        if payload.len() > most {
            let part = |part: &[u8]| {
                self.publish(format!("{subject}.part"), PublishMessage::build().payload(part.to_vec().into()))
            };
            let parts = payload.chunks(most).map(part).collect::<Result<Vec<_>, _>>()?;
            payload = [vec![IN_PARTS], serde_json::to_vec(&parts)?].concat();
        }
        let message = PublishMessage::build().payload(payload.into());
        self.publish(subject, after.into_iter().fold(message, PublishMessage::expected_last_subject_sequence))
    }

    /// A subject's first value after a number, or without one its last, each with its own number.
    pub fn find<T: DeserializeOwned>(
        &self,
        run: &str,
        subject: &str,
        after: Option<u64>,
    ) -> Result<Option<(u64, T)>, Hiccup> {
        let (stream, subject) = (self.stream(run)?, format!("netloom.{run}.{subject}"));
        let request = stream.raw_message_builder();
        let request = match after {
            Some(number) => request.sequence(number + 1).next_by_subject(subject),
            None => request.last_by_subject(subject),
        };
        let message = match self.runtime.block_on(request.send()) {
            Err(error) if error.kind() == RawMessageErrorKind::NoMessageFound => return Ok(None),
            found => found?,
        };
        let mut payload = message.payload.to_vec();
        if let Some(parts) = message.payload.strip_prefix(&[IN_PARTS]) {
            payload.clear();
            for part in serde_json::from_slice::<Vec<u64>>(parts)? {
                payload.extend(self.runtime.block_on(stream.get_raw_message(part))?.payload);
            }
        }
        Ok(Some((message.sequence, serde_json::from_slice(&payload)?)))
    }

    /// Frees what a subject holds before a number.
    pub fn forget(&self, run: &str, subject: &str, before: u64) -> Result<(), Hiccup> {
        let purge = self.stream(run)?.purge().filter(format!("netloom.{run}.{subject}")).sequence(before);
        Ok(self.runtime.block_on(purge.into_future()).map(drop)?)
    }

    /// One after the other, each stored before the next is sent.
    pub fn send(&self, run: &str, parcels: &[Parcel]) -> Result<(), Hiccup> {
        parcels.iter().try_for_each(|parcel| {
            self.store(run, &format!("mail.{}", topic(parcel.to)), parcel, None)?;
            self.ring(run, parcel.to, false)
        })
    }

    pub fn next_parcel(&self, run: &str, party: Party, cursor: u64) -> Result<Option<(u64, Parcel)>, Hiccup> {
        self.find(run, &format!("mail.{}", topic(party)), Some(cursor))
    }

    pub fn forget_mail(&self, run: &str, party: Party, cursor: u64) -> Result<(), Hiccup> {
        self.forget(run, &format!("mail.{}", topic(party)), cursor + 1)
    }

    pub fn ring(&self, run: &str, party: Party, moved: bool) -> Result<(), Hiccup> {
        let payload = if moved { "moved" } else { "" };
        Ok(self
            .runtime
            .block_on(self.client.publish(format!("{BELL}.{run}.{}", topic(party)), payload.into()))?)
    }

    /// The rings so far, waiting up to this long for the first.
    pub fn rings(&mut self, wait: Duration) -> Vec<Ring> {
        let Some(bell) = &mut self.bell else { return Vec::new() };
        let heard = self.runtime.block_on(async {
            let first = tokio::time::timeout(wait, bell.next()).await.ok().flatten();
            first.into_iter().chain(std::iter::from_fn(|| bell.next().now_or_never()?)).collect::<Vec<_>>()
        });
        let ring = |message: async_nats::Message| {
            let (run, party) = message.subject.strip_prefix(BELL)?.strip_prefix('.')?.split_once('.')?;
            Some(Ring { run: run.into(), party: party.parse().ok(), moved: !message.payload.is_empty() })
        };
        heard.into_iter().filter_map(ring).collect()
    }
}

impl Drop for Broker {
    /// Ending a subscription needs the runtime.
    fn drop(&mut self) {
        let _inside = self.runtime.enter();
        self.bell = None;
    }
}
