package kinds

// The filters that several kinds share.
var (
	ownedFilters = []Filter{
		{Name: "owner_group_id", Type: Reference, To: "users/owner-groups", Lookups: negation},
		{Name: "owner_group", Type: Key, To: "users/owner-groups", Lookups: negation},
		{Name: "owner_id", Type: Reference, To: "users/owners", Lookups: negation},
		{Name: "owner", Type: Key, To: "users/owners", Lookups: negation},
	}
	loggedFilters = []Filter{
		{Name: "created", Type: Time, Lookups: numberLookups},
		{Name: "last_updated", Type: Time, Lookups: numberLookups},
		{Name: "created_by_request", Type: Text},
		{Name: "updated_by_request", Type: Text},
		{Name: "modified_by_request", Type: Text},
	}
	tagFilters = []Filter{
		{Name: "tag", Type: Key, To: Tags, Lookups: tagLookups},
		{Name: "tag_id", Type: Reference, To: Tags, Lookups: tagLookups},
	}
	tenantFilters = []Filter{
		{Name: "tenant_group_id", Type: Reference, To: "tenancy/tenant-groups", Lookups: negation},
		{Name: "tenant_group", Type: Key, To: "tenancy/tenant-groups", Lookups: negation},
		{Name: "tenant_id", Type: Reference, To: "tenancy/tenants", Lookups: negation},
		{Name: "tenant", Type: Key, To: "tenancy/tenants", Lookups: negation},
	}
	contactFilters = []Filter{
		{Name: "contact", Type: Reference, To: "tenancy/contacts", Lookups: negation},
		{Name: "contact_role", Type: Reference, To: "tenancy/contact-roles", Lookups: negation},
		{Name: "contact_group", Type: Reference, To: "tenancy/contact-groups", Lookups: negation},
	}
)

// The suffixes that filters take, as in "vid__gte".
var (
	negation      = []string{"n"}
	tagLookups    = []string{"n", "any"}
	numberLookups = []string{"n", "lte", "lt", "gte", "gt", "empty"}
	textLookups   = []string{"n", "ic", "nic", "iew", "niew", "isw", "nisw", "ie", "nie", "regex", "iregex", "empty"}
)
