//! The deadline of a query. On a target without a clock, it never expires.

cfg_select! {
    all(feature = "std", not(all(target_family = "wasm", target_os = "unknown"))) => {
        mod timer;
        pub use timer::Deadline;
    }
    _ => {
        use super::Limits;
        use crate::error::Limit;

        #[derive(Clone, Debug, Default)]
        pub struct Deadline;

        impl Deadline {
            pub fn start(_: &Limits) -> Self {
                Self
            }

            pub fn is_set(&self) -> bool {
                false
            }

            pub fn tick(&self) -> Result<(), Limit> {
                Ok(())
            }

            pub fn check(&self) -> Result<(), Limit> {
                Ok(())
            }
        }
    }
}
