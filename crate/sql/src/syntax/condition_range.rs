//! The whole of a condition. A syntax tree has spans only for names and literals: `a IS NOT NULL` gives `a`.

use partlab_report::Range;

use super::{Tokens, is};

/// Words before which, or after which, a condition of WHERE, ON or HAVING ends.
const EDGES: &str = "AND OR WHERE ON HAVING GROUP ORDER LIMIT UNION INTERSECT EXCEPT MINUS JOIN INNER LEFT RIGHT FULL \
    CROSS WINDOW CLUSTER DISTRIBUTE SORT LATERAL INSERT OFFSET FETCH QUALIFY WHEN THEN , ;";

impl Tokens<'_> {
    fn depth_change(&self, index: usize) -> i32 {
        let any = |words: [&str; 3]| words.iter().any(|word| is(&self.tokens[index].token, word));
        i32::from(any(["(", "[", "CASE"])) - i32::from(any([")", "]", "END"]))
    }

    fn is_edge(&self, index: usize) -> bool {
        EDGES.split_whitespace().any(|word| is(&self.tokens[index].token, word))
    }

    /// Widens a range that covers a condition's names and literals to its keywords and brackets.
    pub fn whole_condition(&self, inner: Range) -> Range {
        if inner.is_empty() {
            return inner;
        }
        let (mut first, mut end) = (self.index_at(inner.start), self.index_at(inner.end));
        let (mut depth, mut lowest) = (0, 0);
        for index in first..end {
            depth += self.depth_change(index);
            lowest = lowest.min(depth);
        }
        let (mut unopened, mut unclosed) = (-lowest, depth - lowest);
        while first > 0 {
            let change = self.depth_change(first - 1);
            // Brackets that only group may hold other conditions too.
            let groups = change > 0 && is(&self.tokens[first - 1].token, "(") && self.only_groups(first - 1);
            if unopened == 0 && (groups || self.is_edge(first - 1)) {
                break;
            }
            if change > 0 && unopened == 0 {
                unclosed += 1
            } else {
                unopened -= change
            }
            first -= 1;
        }
        while end < self.tokens.len() && (unclosed > 0 || self.depth_change(end) >= 0 && !self.is_edge(end)) {
            unclosed += self.depth_change(end);
            end += 1;
        }
        Range::new(self.range_at(first).start, self.range_at(end - 1).end)
    }

    fn only_groups(&self, bracket: usize) -> bool {
        let before = (0..bracket).rev().find(|&index| !is(&self.tokens[index].token, "("));
        before.is_none_or(|index| self.is_edge(index))
    }
}
