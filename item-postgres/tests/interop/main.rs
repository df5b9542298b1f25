//! The store on a real PostgreSQL, which `DATABASE_URL` names. `tests/interop/run` starts one.

mod backfill;
mod crowd;
mod database;
mod game;
mod guards;
mod handles;
mod history;
mod lost_replies;
mod releases;
mod saves;
mod soak;
mod stuck;
mod tables;
mod trades;
