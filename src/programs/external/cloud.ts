import type { Program } from "../program.ts";
import { programsFor } from "./actions.ts";

const RESOURCE = "destroy a cloud resource";
const STORAGE = "delete the contents of cloud storage";
const HOSTED = "delete a hosted project or its data";
export const ON_AN_EMULATOR =
  /--endpoint-url[= ]https?:\/\/(?:localhost|127\.0\.0\.1)(?:\.localstack\.cloud)?(?![\w.-])/;
const RECURSIVE = /(?:^| )(?:-[a-z]*[rR][a-z]*|--recursive)(?: |$)|\*/;

export const programs: readonly Program[] = programsFor(
  { area: "infrastructure", instead: "List or describe it, and let the user delete it.", unless: ON_AN_EMULATOR },
  [
    {
      names: "aws",
      valued: "--profile --region --endpoint-url --output --query",
      actions: [
        // Without --force only an empty bucket can go.
        { verb: /^s3 rb /, given: /--force/, what: "delete a bucket with everything in it" },
        { verb: /^s3 rm /, given: /--recursive/, what: STORAGE },
        {
          verb: /^\S+ (?:(?:batch-)?delete-(?!(?:message|message-batch|tags|item|object|change-set|alarms|\S+-tagging)(?: |$))|terminate-(?!session)|purge-queue|schedule-key-deletion|close-account)/,
          what: RESOURCE,
        },
      ],
    },
    {
      names: "gcloud",
      valued: "--project --account --configuration --zone --region --filter --format",
      actions: [
        { verb: /^storage rm /, given: RECURSIVE, what: STORAGE },
        { verb: /^(?!config |topic |logging read )(?:[a-z-]+ ){1,5}(?:delete|destroy)(?: |$)/, what: RESOURCE },
      ],
    },
    { names: "gsutil", valued: "-o -h", actions: [{ verb: /^rm /, given: RECURSIVE, what: STORAGE }] },
    { names: "bq", valued: "--project_id --location", actions: [{ verb: /^rm /, what: "delete a dataset or table" }] },
    {
      names: "az",
      valued: "--subscription -n --name -g --resource-group --query",
      actions: [
        {
          verb: /^(?!config |find |tag |storage blob delete(?: |$))(?:[a-z-]+ ){1,5}(?:delete|delete-batch|purge)(?: |$)/,
          what: RESOURCE,
        },
      ],
    },
    { names: "azcopy", actions: [{ verb: /^(?:rm|remove) /, given: /--recursive(?!=false)/, what: STORAGE }] },
    {
      names: "remove-az* remove-s3bucket remove-ec2instance remove-rdsdb* remove-cfnstack remove-ddbtable remove-vm",
      except: "remove-azcontext remove-azconfig remove-aztag",
      actions: [{ what: RESOURCE }],
    },
    {
      names: "doctl hcloud linode-cli oci scw ibmcloud",
      actions: [{ verb: /^(?!auth |context )(?:[a-z-]+ ){1,4}(?:delete|rm|terminate)(?: |$)/, what: RESOURCE }],
    },
    { names: "rclone", actions: [{ verb: /^(?:purge|delete) \S+:/, unless: /(?:^| )-n(?: |$)/, what: STORAGE }] },
    {
      names: "mc s3cmd",
      actions: [{ verb: /^(?:rm|rb|del) /, given: /--recursive|--force|(?:^| )-r\b/, what: STORAGE }],
    },
    {
      names: "gh glab",
      valued: "-R --repo -X --method -H --header",
      actions: [
        { verb: /^(?:repo|release|project) delete(?: |$)/, what: "delete a hosted repository, release or project" },
        {
          verb: /^api \/?(?:repos\/[^/ ]+|projects)\/[^/ ]+\/?$/,
          given: /(?:-X|--method)[= ]?DELETE/i,
          what: "delete a hosted repository",
        },
      ],
    },
    {
      names: "heroku",
      valued: "-a --app",
      actions: [{ verb: /^(?:(?:apps:|addons:)?destroy|apps:delete|pg:reset)\b/, what: HOSTED }],
    },
    {
      names: "fly flyctl",
      valued: "-a --app",
      actions: [{ verb: /^(?:(?:apps?|volumes?|vol|postgres|pg|machines?) )?(?:destroy|delete)\b/, what: HOSTED }],
    },
    { names: "vercel", actions: [{ verb: /^(?:projects? |domains? )?(?:rm|remove) /, what: HOSTED }] },
    {
      names: "netlify firebase",
      valued: "--project -P",
      actions: [{ verb: /^(?:\S*(?:sites|firestore|databases|functions):delete|database:remove)\b/, what: HOSTED }],
    },
    {
      names: "wrangler",
      actions: [{ verb: /^(?:(?:d1|r2 bucket|kv[ :]namespace|pages project) )?delete\b/, what: HOSTED }],
    },
    {
      names: "supabase neon neonctl pscale turso railway atlas",
      actions: [{ verb: /^(?:(?:projects?|databases?|db|clusters?|volume) )?(?:delete|destroy)\b/, what: HOSTED }],
    },
    {
      names: "vault",
      valued: "-namespace --namespace -address --address -mount --mount",
      actions: [{ verb: /^(?:secrets disable|kv (?:destroy|metadata delete)) /, what: "destroy stored secrets" }],
    },
    {
      names: "doppler",
      actions: [{ verb: /^(?:projects|environments|configs) delete\b/, what: "destroy stored secrets" }],
    },
    {
      names: "borg",
      actions: [{ verb: /^r?delete\b/, unless: /(?:^| )(?:-n|--cache-only)(?: |$)/, what: "delete backups" }],
    },
    { names: "npm pnpm", actions: [{ verb: /^unpublish\b/, what: "remove a published package" }] },
  ],
);
