/* credit_queries.h - what reputation rests on, worked out again from whole labs. The rules of
 * services/belief/stances.h are stated here a second time on purpose. */
#pragma once

/* Each is the `sql` of an ScgAuditQuery. */
extern const char scg_audit_sides_sql[];
extern const char scg_audit_first_encounters_sql[];
