import fc from 'fast-check';

// A property that fails must fail for everyone. Another `PROPERTY_SEED` tries other cases.
fc.configureGlobal({ seed: Number(process.env.PROPERTY_SEED ?? 20_417) });
