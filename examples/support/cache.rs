//! A cache directory of saved goal tables.

use std::path::PathBuf;

use anyhow::Result;
use statewalk::generic::Executor;
use statewalk::{Dense, GoalTable, KnownGoals, Ranked, Search};

#[derive(clap::Args)]
pub struct Cache {
    /// Save the tables in this directory, and load them from it in later runs
    #[arg(long = "cache", value_name = "DIR")]
    directory: Option<PathBuf>,
}

impl Cache {
    fn table_path(&self, key: &str) -> Option<PathBuf> {
        Some(self.directory.as_ref()?.join(format!("{key}.table")))
    }

    pub fn contains(&self, key: &str) -> bool {
        self.table_path(key).is_some_and(|path| path.exists())
    }

    /// Opens the table named `key`, or else builds it with `search` and saves it.
    /// `key` must identify `problem`, because the entries are not verified.
    pub fn open_or_build_table<P, T>(
        &self,
        key: &str,
        problem: P,
        search: Search<Dense, T>,
    ) -> Result<GoalTable<P, Dense>>
    where
        P: Ranked + KnownGoals + Clone,
        T: Executor<P, Dense>,
    {
        match self.table_path(key) {
            None => Ok(search.exhaustive_from_goal(problem)?),
            #[cfg(not(feature = "store"))]
            Some(_) => anyhow::bail!("--cache requires a build with `--features store`"),
            #[cfg(feature = "store")]
            Some(path) => {
                use anyhow::Context;
                let format_write_error = || format!("cannot write {}", path.display());
                if path.exists() {
                    match GoalTable::open_unverified(problem.clone(), key, &path) {
                        Ok(table) => return Ok(table),
                        Err(error) => {
                            // The text after the cause is advice for programmers, not for the
                            // command's user.
                            let message = error.to_string();
                            let cause = message.split("; ").next().unwrap_or_default();
                            eprintln!("warning: rebuilding {key}: {cause}");
                        }
                    }
                }
                self.directory
                    .iter()
                    .try_for_each(std::fs::create_dir_all)
                    .with_context(format_write_error)?;
                let table = search.exhaustive_from_goal(problem)?;
                table.save(key, &path).with_context(format_write_error)?;
                Ok(table)
            }
        }
    }
}
