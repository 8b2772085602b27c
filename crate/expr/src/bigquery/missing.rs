//! Functions that GoogleSQL has and Partlab does not. A name that is nowhere in the table is unknown to both.

use crate::Function::NotSimulated;
use crate::semantics::Definitions;

pub const FUNCTIONS: Definitions = &[(
    "acosh approx_count_distinct approx_quantiles approx_top_count approx_top_sum array_avg array_filter \
     array_includes array_includes_all array_includes_any array_is_distinct array_max array_min array_sum \
     array_transform asinh atanh bool code_points_to_bytes collate contains_substr cosh cosine_distance cot coth csc \
     csch euclidean_distance external_query farm_fingerprint float64 from_base32 gap_fill generate_range_array \
     iferror int64 iserror json_array json_array_append json_array_insert json_extract json_extract_array \
     json_extract_string_array json_flatten json_keys json_object json_query json_query_array json_remove json_set \
     json_strip_nulls json_type json_value_array justify_days justify_hours justify_interval lax_bool lax_float64 \
     lax_int64 lax_string make_interval normalize normalize_and_casefold nulliferror nullifzero parse_bignumeric \
     parse_json parse_numeric percentile_cont percentile_disc range range_contains range_end range_intersect \
     range_overlaps range_sessionize range_start regexp_extract_groups regexp_instr safe_convert_bytes_to_string \
     search sec sech session_user sinh soundex split_substr st_area st_asgeojson st_astext st_centroid st_contains \
     st_distance st_dwithin st_geogfromgeojson st_geogfromtext st_geogpoint st_geohash st_intersects st_length \
     st_makeline st_union st_within st_x st_y tanh to_base32 to_json to_json_string typeof vector_search zeroifnull",
    NotSimulated,
)];
