//! The flags that name an opening rule for an analysis.

use super::record::RecordOptions;
use crate::app::opening::OpeningTerms;
use crate::rules::opening::OpeningRule;

#[derive(clap::Args, Clone, Copy)]
#[command(next_help_heading = "Opening rule")]
pub(in crate::cli) struct OpeningOptions {
    /// swap2, rif, yamaguchi, soosyrv-8 or taraguchi-10. The last four imply renju [default: as the record says]
    #[arg(long, value_name = "NAME", value_parser = OpeningRule::named)]
    opening_rule: Option<&'static OpeningRule>,
    /// How many fifth moves are declared, under yamaguchi and soosyrv-8 [default: as the record says, or the best count]
    #[arg(long, value_name = "N")]
    offers: Option<usize>,
}

impl OpeningOptions {
    pub fn terms(self) -> OpeningTerms {
        OpeningTerms { rule: self.opening_rule, offers: self.offers }
    }

    /// `input` with the rule that the opening rule implies, unless it names one.
    pub fn imply(self, input: RecordOptions) -> RecordOptions {
        input.opened_by(self.opening_rule)
    }
}
