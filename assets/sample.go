package assets

import _ "embed"

// SampleShop is the SQL that makes the sample database.
//
//go:embed sample_shop.sql
var SampleShop string
